# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { repo: root, work: { repo: root, repo_path: ., branch: change/x, base: abc, folder: work } }
replies:
  propose: { outputs: { confirmed: false, summary: "- test: go test ./..." } }
scenarios:
  - name: a detected command is stored once it is confirmed
    replies: { confirm: confirm }
    expect: { prompts: { confirm: go test ./... }, reached: [store] }
  - name: stored commands are not asked about, and the checkout is set up
    config: { commands: { root: { setup: make deps, test: make test } } }
    replies: { propose: { outputs: { confirmed: true } } }
    expect: { path: [propose, setup], prompts: { setup: make deps } }
  - name: a typed test command is not confirmed a second time
    replies: { confirm: { option: test, input: make check } }
    expect: { path: [propose, confirm, store, ...] }
  - name: nor are other lines
    replies: { confirm: { option: change, input: "setup: make deps" } }
    expect: { path: [propose, confirm, store, ...] }
  - name: going on without them stores nothing
    replies: { confirm: skip }
    expect: { never: [store, setup] }
  - name: a setup that fails is a question, with its cause
    config: { commands: { root: { setup: make deps, test: make test } } }
    replies:
      propose: { outputs: { confirmed: true } }
      setup: { exit: 1 }
      failure: { outputs: { excerpt: No rule to make deps } }
      setup_failed: [retry, { option: change, input: "setup: make" }, skip]
    expect:
      path: [propose, setup, failure, setup_failed, propose, ..., setup_failed, store, ..., setup_failed]
      prompts: { setup_failed: No rule to make deps }
  - name: or stops the run
    config: { commands: { root: { setup: make deps, test: make test } } }
    replies: { propose: { outputs: { confirmed: true } }, setup: { exit: 1 }, setup_failed: abort }
    expect: { status: failed }
