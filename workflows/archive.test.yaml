# yaml-language-server: $schema=../schemas/scenario.schema.json
replies: { design: { outputs: { approved: true } }, seal: ok, publish: ok, retrospect: ok }
scenarios:
  - name: with no corrections, no worker folds
    expect: {
      path: [copy, design, seal, publish, retrospect, tidy],
      prompts: { publish: docs/features/test },
    }
  - name: corrections are folded in before anything is published
    replies: { copy: { outputs: { count: 1 } }, fold: { checks: pass } }
    expect: { path: [copy, fold, design, seal, publish, retrospect, tidy] }
  - name: a design that is no longer approved is not published
    replies: { design: real }
    expect: { path: [copy, design], outputs: { approved: false } }
  - name: with pull requests, the documents go on the branches instead
    inputs: {
      choice: pull_request,
      repos: [{ name: api, path: codebase/api, branch: feature/test-api, commit: abc }],
    }
    replies:
      place_docs: { outputs: { folder: ../checkout/docs/ } }
      commit_docs: {
        outputs: { repos: [{ name: api, path: codebase/api, branch: feature/test-api, commit: def }] },
      }
      pull_requests/pull_request: ok
    expect: { path: [copy, design, seal, place_docs, retrospect, commit_docs, pull_requests, tidy] }
