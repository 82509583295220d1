# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs:
  work: { repo: root, repo_path: ., branch: change/x, base: abc, folder: work }
  goal: A dark theme
  report: review.md
config: { commands: { root: { test: make test, contract: make pact } } }
scenarios:
  - name: tests, then the contract, then the review
    expect: { path: [open, requests, pin, test, contract, reviewer, review, judge] }
  - name: whatever fails is fixed, and everything is checked again
    replies:
      test: [{ exit: 1 }]
      contract: [{ exit: 1 }]
      review: [{ outputs: { blocking: true } }]
    expect:
      path: [..., test, fix, pin, test, contract, fix, pin, ..., review, fix, pin, test, ..., review, judge]
  - name: after three fixes the failure is reported
    replies: { test: { exit: 1 } }
    expect:
      path: [open, requests, pin, test, fix, pin, test, fix, pin, test, fix, pin, test, judge]
      prompts: { judge: failed }
  - name: a commit made during the checks starts them again
    replies: { judge: [fail] }
    expect: { path: [..., judge, open, requests, pin, test, contract, reviewer, review, judge] }
