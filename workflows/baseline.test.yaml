# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs:
  work: { repo: root, repo_path: ., branch: change/x, base: abc, folder: work }
replies:
  plan: { outputs: { due: true, commands: { test: make test } } }
  result: { outputs: { status: green, then: fix } }
scenarios:
  - name: a green base asks nobody
    expect: { path: [plan, base, result], prompts: { base: make test } }
  - name: a base that was tested is not tested again
    replies: { plan: { outputs: { due: false } } }
    expect: { outputs: { status: green } }
  - name: a red base is a question, with its cause, until it is settled
    replies:
      base: { exit: 1 }
      result: { outputs: { status: red, then: ask, cause: No database } }
      red_base: [retry, { option: change, input: "setup: make db" }, fix, leave]
    expect: { status: waiting, prompts: { red_base: No database }, reached: [store] }
