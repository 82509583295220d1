# yaml-language-server: $schema=../schemas/scenario.schema.json
replies: { brief: { outputs: { size: small, repos: [root] } } }
scenarios:
  - name: a request in words is sized with no question
    inputs: { feature: Saved searches }
    expect:
      path: [open, brief, size]
      steps: { size: { outputs: { size: small } } }
      files: { "${run.dir}/requirement/request.md": Saved searches }
  - name: a person's choice of size wins
    inputs: { feature: Saved searches, size: large }
    expect: { steps: { size: { outputs: { size: large } } } }
  - name: a feature in two repositories is never small
    inputs: { feature: Saved searches }
    files: { codebase/api/.git/HEAD: main, codebase/web/.git/HEAD: main }
    replies: { brief: { outputs: { size: small, repos: [api, web] } } }
    expect: { steps: { size: { outputs: { size: large } } } }
  - name: it asks until there is a requirement
    replies: { ask: [added, { option: describe, input: Saved searches }] }
    expect:
      path: [open, ask, open, ask, open, brief, size]
      files: { "${run.dir}/requirement/request.md": Saved searches }
  - name: a spec is imported
    inputs: { spec: specs/search }
    files: { specs/search/spec.md: "# Search" }
    expect: { files: { "${run.dir}/prd.md": "# Search" } }
  - name: a spec that is not there stops the run
    inputs: { spec: specs/search }
    expect: { status: failed, reason: specs/search }
  - name: stopping before there is a requirement
    replies: { ask: reject }
    expect: { status: failed }
