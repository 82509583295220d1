# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { change: Add a dark theme }
replies:
  start: ok
  commands: ok
  verify: { outputs: { verdict: verified, evidence: Verified, commit: abc } }
  accept: accept
scenarios:
  - name: a change is made, checked and accepted
    expect:
      path: [start, branch, commands, implement, verify, accept, close]
      prompts: { implement: Add a dark theme, accept: Verified }
      outputs: { verdict: verified, commit: abc }
  - name: feedback reaches the implementer, and the change is checked again
    replies: { accept: [{ option: revise, input: Follow the system setting }] }
    expect:
      path: [..., accept, implement, verify, accept, close]
      prompts: { implement: Follow the system setting }
  - name: rejecting fails the run
    replies: { accept: reject }
    expect: { status: failed }
  - name: a branch that moved at the gate is checked again
    replies: { close: [fail] }
    expect: { path: [..., accept, close, verify, accept, close] }
  - name: a pull request is opened only when it is chosen
    replies: {
      accept: pull_request,
      pull_request: { outputs: { pull_request: "https://example.com/pulls/1" } },
    }
    expect: { path: [..., accept, pull_request], outputs: { pull_request: "https://example.com/pulls/1" } }
