# yaml-language-server: $schema=../schemas/workflow.schema.json
name: derived-document
description: Write one document that follows from approved ones, asking a person only if its writer must.
inputs:
  title: { required: true }
  skill: { required: true }
  path: { required: true }
  sources: { type: json, required: true, description: What it is written from }
  feedback: { description: Has it revised even if it is current }
  lessons: {}
defaults: { agent: planner, model: sonnet }
outputs:
  path: ${inputs.path}
  summary: ${steps.write.outputs.summary}
nodes:
  - id: open
    type: builtin
    call: document_state
    with: { path: "${inputs.path}" }
    on_fail: abort
    routes:
      - { when: "${inputs.feedback}", to: write }
      # A valid edit by hand stands: a writer might undo it.
      - { when: "${steps.open.outputs.edited}", to: record }
      - { when: "${steps.open.outputs.state} != current", to: write }
      - { to: end }

  - id: write
    label: Write the document
    skill: ${inputs.skill}
    instruction: Write ${inputs.title} for the feature "${inputs.slug}", or revise it if it exists.
    inputs:
      sources: ${inputs.sources}
      decisions: ${run.dir}/decisions.md
      corrections_if_any: ${run.dir}/corrections.md
      changes: ${steps.open.outputs.changes}
      feedback: ${inputs.feedback}
      answer_to_your_question: ${steps.clarify.outputs.answer}
      lessons: ${inputs.lessons}
    artifact: ${inputs.path}
    outputs: { summary: string, needs_clarification: boolean, clarification: string }
    checks:
      - validate_document: { path: "${inputs.path}" }
    retries: 2
    routes:
      - { when: "${steps.write.outputs.needs_clarification}", to: clarify }
      - { to: record }

  - id: clarify
    label: Answer a question
    type: gate
    prompt: "About ${inputs.title}: ${steps.write.outputs.clarification}"
    options:
      - { id: assume, label: Keep what it assumed, to: record }
      - { id: answer, label: Answer, to: write, input: answer }
      - { id: reject, label: Stop, to: abort }

  - id: record
    type: builtin
    call: record_document
    with: { path: "${inputs.path}", from: "${steps.open.outputs.from}" }
    on_fail: open
