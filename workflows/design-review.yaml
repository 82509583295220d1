# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-review
description: Review the design as a whole, and let a person decide about anything that blocks it.
outputs:
  complete: ${steps.design.outputs.complete}
  files: ${steps.design.outputs.files}
  repos: ${steps.design.outputs.repos}
  summary: ${steps.review.outputs.summary}
  changes: ${steps.changes.outputs.summary}
  difference: ${steps.changes.outputs.files}
  choice: ${steps.findings.outputs.choice}
nodes:
  - id: design
    type: builtin
    call: effective_design
    on_fail: abort
    routes:
      - { when: "${steps.design.outputs.complete} == false", to: end }
      - { to: changes }

  - id: changes
    type: builtin
    call: describe_changes
    with: { paths: "${steps.design.outputs.files}", name: design }
    next: review

  - id: review
    label: Review the design
    agent: reviewer
    model: opus
    skill: architecture-review
    instruction: Review this design as a whole, against the code as it is now.
    inputs:
      documents: ${steps.design.outputs.files}
      decisions: ${run.dir}/decisions.md
      since_a_person_last_read_them: ${steps.changes.outputs.summary}
      repositories: ${steps.design.outputs.checkouts}
      lessons: ${memory.knowledge.design}
    artifact: ${run.dir}/reviews/architecture.md
    outputs: { blocking: boolean, summary: string, corrections: list }
    checks:
      - validate_corrections:
          corrections: ${steps.review.outputs.corrections}
          required: ${steps.review.outputs.blocking}
    routes:
      - { when: "${steps.review.outputs.blocking}", to: findings }
      - { to: end }

  - id: findings
    label: Decide on the findings
    type: gate
    prompt: "The review blocks this design: ${steps.review.outputs.summary}"
    show: ${run.dir}/reviews/architecture.md
    options:
      - { id: correct, label: Make its corrections, to: correct }
      - { id: revise, label: Say what to change, to: revise, input: feedback }
      - { id: waive, label: Waive the findings, to: end }
      - { id: reject, label: Reject the feature, to: abort }

  - id: correct
    type: builtin
    call: reopen_design
    with: { corrections: "${steps.review.outputs.corrections}" }

  - id: revise
    label: Reopen the design
    type: subworkflow
    workflow: design-reopen
    inputs: { feedback: "${steps.findings.outputs.feedback}" }
    on_fail: abort
