# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-intake
description: Gather the requirement, import any design that came with it, and judge how much design it needs.
inputs:
  feature: {}
  spec: {}
  size: {}
outputs:
  note: "It is designed as a ${steps.size.outputs.size} feature. ${steps.open.outputs.unfit}"
nodes:
  - id: open
    type: builtin
    call: open_feature
    with: { request: "${inputs.feature}", more: "${steps.ask.outputs.description}", spec: "${inputs.spec}" }
    on_fail: abort
    routes:
      - { when: "${steps.open.outputs.found} or ${steps.open.outputs.has_prd}", to: brief }
      - { to: ask }

  - id: ask
    label: Give the requirement
    type: gate
    prompt: What should be built? Describe it, or put files in ${run.dir}/requirement/.
    options:
      - { id: describe, label: Describe it, to: open, input: description }
      - { id: added, label: I have added files, to: open }
      - { id: reject, label: Stop, to: abort }

  - id: brief
    label: Size up the request
    agent: analyst
    model: sonnet
    skill: feature-brief
    instruction: Write a brief of the requested feature, and judge its size against the code.
    inputs:
      requirement: ${run.dir}/requirement/
      repositories: ${steps.open.outputs.repos}
    artifact: ${run.dir}/brief.md
    outputs: { size: [large, small], repos: list }
    next: size

  - id: size
    type: builtin
    call: size_feature
    with: {
      judged: "${steps.brief.outputs.size}",
      chosen: "${inputs.size}",
      repos: "${steps.brief.outputs.repos}",
    }
