# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { repo: root }
files: { go.mod: module example.com/shop }
replies: { confirm: confirm }
scenarios:
  - name: a detected command is stored once it is confirmed
    expect:
      prompts: { confirm: go test ./... }
      reached: [store]
  - name: a stored command is not asked about
    config: { commands: { root: { test: make test } } }
    expect: { path: [propose] }
  - name: typed commands are shown before they are stored
    replies:
      confirm: [{ option: test, input: make check }, { option: contract, input: make pact }]
    expect:
      path: [propose, confirm, propose, confirm, propose, confirm, store]
      files: { "${run.dir}/commands/root.json": { contains: [make check, make pact], lacks: go test } }
  - name: going on unverified stores nothing
    replies: { confirm: skip }
    expect: { never: [store] }
