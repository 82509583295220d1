# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-document
description: Ask what is undecided, and write one document. The PRD, the HLD and each LLD all go through it.
inputs:
  kind: { required: true, description: "prd, hld or lld, which names its skills" }
  title: { required: true }
  document: { required: true, description: Its path without .md }
  sources: { type: json, required: true, description: What it is written from }
  lessons: {}
  interview: { type: boolean, default: true, description: Whether to look for questions before it is written }
  own_gate: { type: boolean, default: true, description: "If not, it is approved with the whole design" }
  require_direction: {
    type: boolean,
    default: false,
    description: Whether a person must confirm an approach first,
  }
defaults: { agent: planner, model: sonnet }
nodes:
  - id: open
    type: builtin
    call: document_state
    with: { path: "${inputs.document}.md" }
    on_fail: abort
    routes:
      - { when: "${steps.open.outputs.state} == current", to: end }
      - { when: "${steps.open.outputs.state} == missing and ${inputs.interview}", to: questions }
      # What a person brought is asked about only for what it lacks.
      - { when: "${steps.open.outputs.state} == outdated and ${steps.open.outputs.imported}", to: questions }
      - { when: "${steps.open.outputs.state} != unreviewed", to: write }
      - { when: "${inputs.own_gate} and not ${steps.open.outputs.imported}", to: changes }
      - { to: record }

  - id: questions
    label: Find what is undecided
    skill: ${inputs.kind}-interview
    instruction: List what a person must still decide before ${inputs.title} can be written.
    inputs:
      sources: ${inputs.sources}
      draft_if_any: ${inputs.document}.md
      decisions: .maestro/runs/${inputs.slug}/decisions.md
      corrections_if_any: .maestro/runs/${inputs.slug}/corrections.md
      changes: ${steps.open.outputs.changes}
      reopened_because: ${steps.approve.outputs.concern}
      the_writer_asks: ${steps.write.outputs.clarification}
      lessons: ${inputs.lessons}
    artifact: ${inputs.document}-questions.json
    outputs: { held_back: boolean }
    checks:
      - validate_questions:
          path: ${inputs.document}-questions.json
          decisions: ${inputs.document}-context.json
          require_direction: ${inputs.require_direction}
    retries: 2
    max_visits: 8
    next: queue

  - id: queue
    type: builtin
    call: validate_questions
    with: { path: "${inputs.document}-questions.json", decisions: "${inputs.document}-context.json" }
    max_visits: 100
    routes:
      - { when: "${steps.queue.outputs.state} == clear", to: write }
      - { to: interview }

  - id: interview
    label: Answer questions
    type: interview
    questions_artifact: ${inputs.document}-questions.json
    artifact: ${inputs.document}-context.json
    context: For ${inputs.title}
    batch_size: 12
    presentation: popup
    discuss: { inputs: { sources: "${inputs.sources}" } }
    max_visits: 100
    next: answers

  - id: answers
    type: builtin
    call: interview_settled
    with:
      decisions: ${inputs.document}-context.json
      held_back: ${steps.questions.outputs.held_back}
      require_direction: ${inputs.require_direction}
    max_visits: 100
    routes:
      - { when: "${steps.answers.outputs.settled}", to: write }
      - { to: questions }

  - id: write
    label: Write the document
    skill: ${inputs.kind}-writing
    instruction: Write ${inputs.title} for the feature "${inputs.slug}", or revise it if it exists.
    inputs:
      sources: ${inputs.sources}
      decisions: .maestro/runs/${inputs.slug}/decisions.md
      corrections_if_any: .maestro/runs/${inputs.slug}/corrections.md
      changes: ${steps.open.outputs.changes}
      feedback: ${steps.approve.outputs.feedback}${steps.approve.outputs.concern}
      lessons: ${inputs.lessons}
    artifact: ${inputs.document}.md
    outputs: { summary: string, needs_clarification: boolean, clarification: string, superseded: list }
    checks:
      - validate_document: { path: "${inputs.document}.md", untidy: true }
    retries: 2
    next: tidy

  - id: tidy
    type: builtin
    call: tidy_document
    with: { path: "${inputs.document}.md" }
    max_visits: 100
    next: reversals

  - id: reversals
    type: builtin
    call: record_decisions
    with: { superseded: "${steps.write.outputs.superseded}", document: "${inputs.document}.md" }
    max_visits: 100
    routes:
      - { when: "${steps.write.outputs.needs_clarification}", to: questions }
      - { when: "${inputs.own_gate}", to: changes }
      - { to: record }

  - id: changes
    type: builtin
    call: describe_changes
    with: { paths: ["${inputs.document}.md"], name: "${inputs.document}" }
    max_visits: 100
    next: approve

  - id: approve
    label: Approve the document
    type: gate
    prompt: |-
      Approve ${inputs.title}? ${steps.write.outputs.summary}
      ${steps.changes.outputs.summary}
    show: ["${steps.changes.outputs.files}", "${inputs.document}.md"]
    options:
      - { id: approve, label: Approve, to: record }
      - { id: revise, label: Ask for changes, to: request, input: feedback }
      - { id: rethink, label: Reopen the questions, to: request, input: concern }
      - { id: reject, label: Reject, to: abort }

  - id: request
    type: builtin
    call: record_decisions
    max_visits: 100
    routes:
      - { when: "${steps.approve.outputs.choice} == rethink", to: questions }
      - { to: write }

  # It may have been edited at the gate, or its sources while it was written.
  - id: record
    type: builtin
    call: record_document
    with: { path: "${inputs.document}.md", from: "${steps.open.outputs.from}", with_design: true }
    on_fail: open
    routes:
      - { when: "${steps.record.outputs.current} == false", to: open }
      - { to: end }
