# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs:
  work: { repo: root, repo_path: ., branch: change/x, base: abc, folder: work }
  goal: A dark theme
  report: review.md
replies:
  pin: { outputs: { commands: { test: make test, contract: make pact }, tests_alone: def } }
  baseline: { outputs: { then: fix } }
scenarios:
  - name: tests, then the contract, then the review, then the new tests alone
    expect: { path: [open, requests, pin, test, contract, reviewer, review, proof, judge] }
  - name: whatever fails is fixed, and everything is checked again
    replies:
      test: [{ exit: 1 }]
      contract: [{ exit: 1 }]
      review: [{ outputs: { blocking: true } }]
      proof: { exit: 1 }
    expect:
      path: [..., failure, fix, pin, test, contract, fix, pin, ..., review, fix, pin, ..., proof, judge]
  - name: after three fixes the failure is reported
    replies: { test: { exit: 1 } }
    expect: { path: [..., fix, ..., fix, ..., fix, pin, test, baseline, failure, judge], never: [review] }
  - name: once a person has mended a red base, the tests run again with no fixer
    replies: { test: [{ exit: 1 }], baseline: { outputs: { then: again } } }
    expect: { path: [..., test, baseline, pin, test, ...], never: [fix] }
  - name: a red base that a person leaves gets no fixer
    replies: { test: { exit: 1 }, baseline: { outputs: { then: leave } } }
    expect: { path: [..., test, baseline, reviewer, ...], never: [fix] }
  - name: a commit made during the checks starts them again
    replies: { judge: [fail] }
    expect: { path: [..., judge, open, requests, pin, test, contract, reviewer, review, proof, judge] }
