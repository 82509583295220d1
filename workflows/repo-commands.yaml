# yaml-language-server: $schema=../schemas/workflow.schema.json
name: repo-commands
description: Detect a repository's commands, store them once a person confirms them, and set up the branch's checkout.
inputs:
  repo: { required: true }
  work: { type: json, description: "The branch, as open_branch gave it" }
outputs:
  setup: ${config.commands.${inputs.repo}.setup}
  test: ${config.commands.${inputs.repo}.test}
nodes:
  - id: propose
    type: builtin
    call: propose_commands
    with: { repo: "${inputs.repo}", work: "${inputs.work}" }
    routes:
      - { when: "${steps.propose.outputs.confirmed}", to: setup }
      - { to: confirm }

  - id: confirm
    label: Confirm the commands
    type: gate
    confirm: direct
    prompt: |-
      Check changes to this repository ("${inputs.repo}") with these commands? They run in a clean checkout, and are kept in maestro.config.yaml.
      ${steps.propose.outputs.summary}
    show: .maestro/runs/${inputs.slug}/commands/${inputs.repo}.json
    options:
      - { id: confirm, label: Use them, to: store }
      - { id: test, label: Use another test command, to: store, input: test_command }
      - { id: change, label: 'Change lines, such as "setup: make deps"', to: store, input: lines }
      - { id: skip, label: Go on without them, to: end }

  - id: store
    type: builtin
    call: store_commands
    with: { repo: "${inputs.repo}" }
    next: setup

  - id: setup
    label: Set up the checkout
    type: script
    when: ["${inputs.work}", "${config.commands.${inputs.repo}.setup}"]
    isolate: worktree
    inputs: {
      repo_path: "${inputs.work.repo_path}",
      branch: "${inputs.work.branch}",
      base: "${inputs.work.base}",
    }
    setup: ${config.commands.${inputs.repo}.setup}
    confirm: direct
    timeout: 1800
    on_fail: failure
    next: end

  - id: failure
    type: builtin
    call: describe_setup_failure
    with: { work: "${inputs.work}", log: "${steps.setup.outputs.log}" }
    next: setup_failed

  - id: setup_failed
    label: Mend the setup
    type: gate
    confirm: direct
    prompt: |-
      `${config.commands.${inputs.repo}.setup}` failed in a new checkout of "${inputs.repo}": ${steps.setup.reason}
      ${steps.failure.outputs.excerpt}
      What should happen?
    show: .maestro/runs/${inputs.slug}/commands/${inputs.repo}.json
    options:
      - { id: retry, label: I have put it right; run it again, to: propose }
      - { id: change, label: 'Change the commands, such as "setup: make deps"', to: store, input: lines }
      - { id: skip, label: Go on without it, to: end }
      - { id: abort, label: Stop, to: abort }
