# yaml-language-server: $schema=../schemas/workflow.schema.json
name: sdlc-main
description: Take a feature from a requirement to reviewed, tested branches, in one repository or several.
inputs:
  feature: {
    description: "What is wanted, or an issue's URL or number; or put files in .maestro/runs/SLUG/requirement/",
  }
  spec: { description: "A PRD or spec to start from: a file, or a Spec Kit or Kiro folder" }
  size: { description: "small or large; by default an agent judges it" }
  ticket: { description: "An issue's URL or number, or its name in another tracker" }
  base: { description: "The branch to start from, fetched first; else conventions.base, else HEAD" }
  branch: { description: "The branch to make; else conventions.branch names it" }
outputs:
  repos: ${steps.release.outputs.repos}
  deferred: ${steps.release.outputs.deferred}
  documents: ${steps.archive.outputs.folder}
  pull_requests: ${steps.archive.outputs.pull_requests}
  note: ${steps.archive.outputs.note}
guarantees:
  - { gate: approve_design=approve, before: implement }
  - { gate: "approve_release=approve,pull_request", before: archive }
  - { gate: approve_release=pull_request, before: push }
nodes:
  - id: start
    label: Read the request
    type: subworkflow
    workflow: start-from
    inputs:
      request: ${inputs.feature}
      ticket: ${inputs.ticket}
      base: ${inputs.base}
      branch: ${inputs.branch}
      kind: feature
    on_fail: abort
    next: sync

  - id: sync
    label: Workspace
    type: subworkflow
    workflow: workspace-sync
    on_fail: abort
    next: intake

  - id: intake
    label: Intake
    type: subworkflow
    workflow: design-intake
    inputs: { feature: "${inputs.feature}", spec: "${inputs.spec}", size: "${inputs.size}" }
    on_fail: abort
    next: design

  # Every way back leads here. Documents that are still current are passed over.
  - id: design
    label: Design
    type: subworkflow
    workflow: design
    inputs: { pass: "${steps.design.visits}" }
    on_fail: abort
    next: review

  - id: review
    label: Design review
    type: subworkflow
    workflow: design-review
    on_fail: abort
    routes:
      - { when: "${steps.review.outputs.complete} == false", to: design }
      - { when: "${steps.review.outputs.choice} in [correct, revise]", to: design }
      - { to: approve_design }

  - id: approve_design
    label: Approve the design
    type: gate
    confirm: direct
    prompt: |-
      Approve this design? It will be built in these repositories: ${steps.review.outputs.repos}.
      ${steps.intake.outputs.note}
      The review: ${steps.review.outputs.summary}
      ${steps.review.outputs.changes}
    show:
      - ${steps.review.outputs.difference}
      - ${steps.review.outputs.files}
      - ${run.dir}/reviews/architecture.md
    options:
      - { id: approve, label: Approve the design, to: delivery }
      - { id: revise, label: Ask for changes, to: revise_design, input: feedback }
      - { id: reject, label: Reject the feature, to: abort }

  - id: revise_design
    label: Reopen the design
    type: subworkflow
    workflow: design-reopen
    inputs: { feedback: "${steps.approve_design.outputs.feedback}" }
    on_fail: abort
    next: design

  - id: delivery
    label: Delivery
    type: subworkflow
    workflow: delivery
    inputs: { feedback: "${steps.approve_release.outputs.code_changes}" }
    on_fail: abort
    routes:
      - { when: "${steps.delivery.outputs.ready} != true", to: design }
      - { to: approve_release }

  - id: approve_release
    label: Approve the release
    type: gate
    confirm: direct
    prompt: |-
      Approve these branches for release? Merging them is left to you.
      ${steps.delivery.outputs.summary}
      ${steps.delivery.outputs.outstanding}
    show: ["${steps.delivery.outputs.pages}", "${run.dir}/release.json", "${run.dir}/repos/*/evidence.md"]
    options:
      - { id: approve, label: Approve the release, to: release }
      - { id: pull_request, label: "Open pull requests, and push verified fixes for their CI", to: release }
      - { id: fix, label: Change the code, to: delivery, input: code_changes }
      - { id: redesign, label: Change the design, to: redesign, input: design_changes }
      - { id: reject, label: Reject the feature, to: abort }

  - id: redesign
    label: Reopen the design
    type: subworkflow
    workflow: design-reopen
    inputs: { feedback: "${steps.approve_release.outputs.design_changes}" }
    on_fail: abort
    next: design

  - id: release
    type: builtin
    call: confirm_release
    on_fail: delivery
    routes:
      - { when: "${steps.release.outputs.deferred_count}", to: deferred }
      - { to: archive }

  - id: deferred
    label: Build the rest?
    type: gate
    prompt: "Designed but not built: ${steps.release.outputs.deferred}. Build more now?"
    options:
      - { id: finish, label: Finish without them, to: archive }
      - { id: more, label: Build more, to: delivery }
      - { id: reject, label: Reject the feature, to: abort }

  - id: archive
    label: Archive
    type: subworkflow
    workflow: archive
    inputs: { repos: "${steps.release.outputs.repos}", choice: "${steps.approve_release.outputs.choice}" }
    on_fail: abort
    routes:
      - { when: "${steps.archive.outputs.approved} == false", to: design }
      - { to: end }
