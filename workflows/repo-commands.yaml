# yaml-language-server: $schema=../schemas/workflow.schema.json
name: repo-commands
description: Detect a repository's test and contract commands, and store them once a person confirms them.
inputs:
  repo: { required: true }
nodes:
  - id: propose
    type: builtin
    call: propose_commands
    with:
      repo: ${inputs.repo}
      test: ${steps.confirm.outputs.test_command}
      contract: ${steps.confirm.outputs.contract_command}
    routes:
      - { when: "${steps.propose.outputs.confirmed}", to: end }
      - { to: confirm }

  # A command that was typed comes back here, so the one that is stored is the one that was shown.
  - id: confirm
    label: Confirm the test command
    type: gate
    confirm: direct
    prompt: |-
      Check changes to the repository "${inputs.repo}" with these commands? They run in a fresh worktree, and are kept in maestro.config.yaml.
      ${steps.propose.outputs.summary}
    show: .maestro/runs/${inputs.slug}/commands/${inputs.repo}.json
    options:
      - { id: confirm, label: Use them, to: store }
      - { id: test, label: Set the test command, to: propose, input: test_command }
      - { id: contract, label: Set the contract command, to: propose, input: contract_command }
      - { id: skip, label: Go on unverified, to: end }

  - id: store
    type: builtin
    call: store_commands
    with: { repo: "${inputs.repo}" }
