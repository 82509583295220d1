# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-intake
description: Gather the requirement, import any design that came with it, and agree what the feature is for.
inputs:
  feature: {}
nodes:
  - id: open
    type: builtin
    call: open_feature
    with: { request: "${inputs.feature}", more: "${steps.ask.outputs.description}" }
    routes:
      - { when: "${steps.open.outputs.has_prd}", to: end }
      - { when: "${steps.open.outputs.found}", to: brief }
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
    label: Summarise the request
    agent: analyst
    model: haiku
    skill: feature-brief
    instruction: Write a brief that says what this project is and what the requested feature is for.
    inputs:
      requirement: ${run.dir}/requirement/
      feedback: ${steps.confirm.outputs.feedback}
      references: ${steps.confirm.outputs.references}
    artifact: ${run.dir}/brief.md
    outputs: { project: string, goal: string }
    next: confirm

  - id: confirm
    label: Confirm the goal
    type: gate
    prompt: |-
      Is this right?
      The project: ${steps.brief.outputs.project}
      The goal: ${steps.brief.outputs.goal}
      ${steps.open.outputs.unfit}
    show: ${run.dir}/brief.md
    options:
      - { id: confirm, label: That is right, to: end }
      - { id: revise, label: Correct it, to: brief, input: feedback }
      - { id: references, label: Add links or files to read, to: brief, input: references }
      - { id: reject, label: Stop, to: abort }
