# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { pull_request: "12" }
replies:
  read: { outputs: { count: 2 } }
  commands: ok
  update: { outputs: { changed: true } }
  verify: { outputs: { verdict: verified, evidence: Verified } }
  accept: accept
  pull_request: ok
scenarios:
  - name: comments are addressed and verified before a person is asked
    expect:
      path: [read, branch, commands, address, update, verify, tip, accept, pull_request]
      prompts: { accept: Verified }
  - name: with no comments and no new commit, no agent runs
    replies: { read: { outputs: { count: 0 } }, update: { outputs: { changed: false } } }
    expect: { path: [read, branch, commands, update, tip, accept, pull_request] }
  - name: feedback reaches the agent
    replies: { accept: [{ option: revise, input: Keep the old name }] }
    expect: { prompts: { address: Keep the old name } }
  - name: nothing is sent after a refusal
    replies: { accept: reject }
    expect: { status: failed, never: [pull_request] }
