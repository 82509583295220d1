# yaml-language-server: $schema=../schemas/workflow.schema.json
name: feature
description: Plan a feature in one repository on one page, have that approved, then build, verify and hand it over.
inputs:
  feature: { description: "What is wanted, or an issue's URL or number; optional with a spec" }
  spec: { description: "A PRD or spec to use as the plan: a file, or a Spec Kit or Kiro folder" }
  repo: { description: "In an umbrella workspace, the repository" }
  ticket: { description: "An issue's URL or number, or its name in another tracker" }
  base: { description: "The branch to start from, fetched first; else conventions.base, else HEAD" }
  branch: { description: "The branch to make; else conventions.branch names it" }
defaults: { model: sonnet }
outputs:
  branch: ${steps.build.outputs.branch}
  commit: ${steps.build.outputs.commit}
  verdict: ${steps.build.outputs.verdict}
  plan: ${run.dir}/plan.md
  pull_request: ${steps.build.outputs.pull_request}
  pushed: ${steps.build.outputs.pushed}
  outcome: ${steps.build.outputs.outcome}
guarantees:
  - { gate: accept=pull_request, before: push }
  - { gate: approve_plan=approve, before: implement }
phases:
  - { id: plan, title: Write the plan }
  - { id: approve, title: Approve the plan }
  - { id: build, title: Build and verify }
nodes:
  - id: start
    phase: plan
    label: Read the request
    type: subworkflow
    workflow: start-from
    inputs:
      request: ${inputs.feature}
      ticket: ${inputs.ticket}
      base: ${inputs.base}
      branch: ${inputs.branch}
      kind: feature
      repo: ${inputs.repo}
    on_fail: abort
    next: open

  - id: open
    phase: plan
    type: builtin
    call: open_plan
    with: { request: "${inputs.feature}", spec: "${inputs.spec}", repo: "${inputs.repo}" }
    on_fail: abort
    routes:
      - { when: "${steps.open.outputs.ready}", to: criteria }
      - { to: plan }

  - id: plan
    phase: plan
    label: Write the plan
    agent: planner
    skill: feature-plan
    instruction: Write the plan of this feature, or revise it if it exists.
    inputs:
      request: ${run.dir}/requirement/
      repository: ${steps.open.outputs.repo_path}
      gaps: ${steps.open.outputs.gaps}
      feedback: ${steps.approve_plan.outputs.feedback}
      lessons: ${memory.knowledge.design}
    artifact: ${run.dir}/plan.md
    outputs: { summary: string }
    checks:
      - validate_prd: { path: "${run.dir}/plan.md", compatible: true }
    retries: 2
    next: criteria

  - id: criteria
    phase: plan
    type: builtin
    call: read_plan
    on_fail: plan
    next: changes

  - id: changes
    phase: plan
    type: builtin
    call: describe_changes
    with: { paths: ["${run.dir}/plan.md"], name: plan }
    next: approve_plan

  - id: approve_plan
    phase: approve
    label: Approve the plan
    type: gate
    prompt: |-
      Build this plan? It has ${steps.criteria.outputs.criteria_count} acceptance criteria. ${steps.plan.outputs.summary}
      ${steps.changes.outputs.summary}
    show: ["${steps.changes.outputs.files}", "${run.dir}/plan.md"]
    options:
      - { id: approve, label: Build it, to: approved }
      - { id: revise, label: Ask for changes, to: plan, input: feedback }
      - { id: reject, label: Stop, to: abort }

  # The plan may have been edited at the gate.
  - id: approved
    phase: approve
    type: builtin
    call: read_plan
    on_fail: plan
    next: build

  - id: build
    phase: build
    label: Build and verify
    type: subworkflow
    workflow: quick-change
    inputs:
      change: >-
        Build the approved plan, ${run.dir}/plan.md. What came with the request is in ${run.dir}/requirement/,
        and yields to the plan.
      criteria: ${run.dir}/criteria.md
      ticket: ${steps.start.outputs.ticket}
      base: ${inputs.base}
      branch: ${steps.start.outputs.branch}
      repo: ${inputs.repo}
    on_fail: abort
