# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-reopen
description: Turn a person's feedback into corrections, which reopen only the documents that they name.
inputs:
  feedback: { required: true }
defaults: { model: sonnet }
nodes:
  - id: design
    type: builtin
    call: effective_design
    next: triage

  - id: triage
    label: Find what the feedback affects
    agent: analyst
    skill: design-triage
    instruction: Say which of these documents must change to meet the feedback, and how.
    inputs:
      feedback: ${inputs.feedback}
      documents: ${steps.design.outputs.files}
      decisions: ${run.dir}/decisions.md
      repositories: ${steps.design.outputs.checkouts}
      last_review: ${run.dir}/reviews/architecture.md
    outputs: { corrections: list }
    checks:
      - validate_corrections: { corrections: "${steps.triage.outputs.corrections}", required: true }
    next: record

  - id: record
    type: builtin
    call: reopen_design
    with: { corrections: "${steps.triage.outputs.corrections}", guidance: "${inputs.feedback}" }
