# yaml-language-server: $schema=../schemas/workflow.schema.json
name: delivery
description: Build a batch of repositories from the approved design, test them together and prepare the release.
inputs:
  feedback: { description: What a person wants changed in the code that is built }
defaults: { model: sonnet }
outputs:
  ready: ${steps.facts.outputs.design_approved}
  summary: ${steps.facts.outputs.summary}
  outstanding: ${steps.pack.outputs.summary}
  pages: ${steps.facts.outputs.pages}
nodes:
  - id: sync
    label: Workspace
    type: subworkflow
    workflow: workspace-sync
    on_fail: abort
    next: design

  # A new commit, an edit or a correction since the approval sends the design back to its gate.
  - id: design
    type: builtin
    call: effective_design
    on_fail: abort
    routes:
      - { when: "${steps.design.outputs.approved} == false", to: end }
      - { to: due }

  - id: due
    type: builtin
    call: open_batch
    with: { feedback: "${inputs.feedback}" }
    routes:
      - { when: "${steps.due.outputs.ask}", to: scope }
      - { to: batch }

  - id: scope
    label: Choose the batch
    type: gate
    prompt: "Which of these should be built now: ${steps.due.outputs.due}? The rest are deferred. ${steps.batch.reason}"
    options:
      - { id: all, label: All of them, to: batch }
      - { id: pick, label: Let me name them, to: batch, input: repositories }
      - { id: none, label: None; test what is built, to: qa }
      - { id: reject, label: Reject the feature, to: abort }

  - id: batch
    type: builtin
    call: select_batch
    with: { pick: "${steps.scope.outputs.repositories}" }
    on_fail: scope
    next: build

  - id: build
    label: Implementation
    type: map
    over: ${steps.batch.outputs.repos}
    as: repo
    concurrency: 4
    steps:
      - id: repo
        type: subworkflow
        workflow: delivery-repo
        inputs:
          repo: ${loop.repo}
          plan_tasks: ${steps.design.outputs.large}
          contract: ${steps.design.outputs.contract}
          contract_to_check: ${steps.design.outputs.contract_to_check}
        on_fail: abort
    on_item_fail: ask
    on_fail: abort
    next: qa

  - id: qa
    label: QA
    type: subworkflow
    workflow: delivery-qa
    inputs:
      guidance: ${inputs.feedback} ${steps.stuck.outputs.guidance}
      contract: ${steps.design.outputs.contract}
      contract_to_check: ${steps.design.outputs.contract_to_check}
    on_fail: abort
    routes:
      - { when: "${steps.qa.outputs.built} == 0", to: scope }
      - { when: "${steps.qa.outputs.passed} == false", to: rework }
      - { to: facts }

  - id: rework
    type: builtin
    call: request_rework
    with:
      repos: ${steps.qa.outputs.repos}
      note: ${steps.qa.outputs.evidence}
      guidance: ${steps.stuck.outputs.guidance} ${steps.qa.outputs.guidance}
    max_visits: 3
    on_exhausted: stuck
    next: batch

  - id: stuck
    label: QA keeps failing
    type: gate
    prompt: "QA still fails after three rounds of fixes. ${steps.qa.outputs.evidence}"
    options:
      - { id: retry, label: Try again with guidance, to: rework, input: guidance }
      - { id: accept, label: "Go on, marked as failing", to: facts }
      - { id: reject, label: Reject the feature, to: abort }

  - id: facts
    type: builtin
    call: describe_release
    on_fail: abort
    routes:
      - { when: "${steps.facts.outputs.design_approved} == false", to: end }
      - { to: pack }

  - id: pack
    label: Write the review pack
    when: ${steps.design.outputs.large}
    agent: analyst
    skill: human-review-pack
    instruction: Write the page that a person reads before approving this release.
    inputs:
      established_facts: ${run.dir}/release.json
      design: ${steps.design.outputs.files}
      design_review: ${run.dir}/reviews/architecture.md
      code_reviews: ${run.dir}/repos/
      qa_report: ${run.dir}/qa/report.md
    artifact: ${run.dir}/review-pack.md
    outputs: { summary: string }
