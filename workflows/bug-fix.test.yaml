# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { bug: Totals lose a cent }
replies:
  start: ok
  branch: { outputs: { repo: root } }
  commands: ok
  before: { outputs: { status: green } }
  pin: { outputs: { commands: { test: make test } } }
  red: { exit: 1 }
  verify: { outputs: { verdict: verified, evidence: Verified, commit: abc } }
  accept: accept
scenarios:
  - name: the test fails before the fix
    expect:
      path: [start, branch, commands, before, reproduce, pin, red, fix, verify, proof, accept, close]
      prompts: { red: make test, fix: Totals lose a cent }
  - name: nobody fixes until the test fails
    replies: { red: { exit: 0 } }
    expect: { status: waiting, waiting: [reproduce], never: [fix] }
  - name: feedback reaches the fixer
    replies: { accept: [{ option: revise, input: Round half up }] }
    expect:
      path: [..., accept, fix, verify, proof, accept, close]
      prompts: { fix: Round half up }
  - name: rejecting fails the run
    replies: { accept: reject }
    expect: { status: failed }
  - name: a branch that moved at the gate is checked again
    replies: { close: [fail] }
    expect: { path: [..., accept, close, verify, proof, accept, close] }
  - name: a pull request is opened only when it is chosen
    replies: {
      accept: pull_request,
      pull_request: { outputs: { pull_request: "https://example.com/pulls/1" } },
    }
    expect: { path: [..., accept, pull_request], outputs: { pull_request: "https://example.com/pulls/1" } }
