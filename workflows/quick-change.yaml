# yaml-language-server: $schema=../schemas/workflow.schema.json
name: quick-change
description: Make a small change on a branch of its own, test it, review it and hand it over.
meta: { entry: true }
inputs:
  change: { required: true, description: "What to change, or an issue's URL or number" }
  repo: { description: "In an umbrella workspace, the repository" }
  ticket: { description: "An issue's URL or number, or its name in another tracker" }
  base: { description: "The branch to start from, fetched first; else conventions.base, else HEAD" }
  branch: { description: "The branch to make; else conventions.branch names it" }
  criteria: { description: The file of acceptance criteria that the change must meet }
defaults: { model: sonnet }
outputs:
  branch: ${steps.branch.outputs.branch}
  commit: ${steps.verify.outputs.commit}
  verdict: ${steps.verify.outputs.verdict}
  pull_request: ${steps.pull_request.outputs.pull_request}
  pushed: ${steps.pull_request.outputs.commit}
  outcome: ${steps.pull_request.outputs.outcome}
guarantees:
  - { gate: accept=accept, before: close }
  - { gate: accept=pull_request, before: push }
phases:
  - { id: prepare, title: Prepare }
  - { id: change, title: Make the change }
  - { id: verify, title: Test and review }
  - { id: accept, title: Accept }
nodes:
  - id: start
    phase: prepare
    label: Read the request
    type: subworkflow
    workflow: start-from
    inputs:
      request: ${inputs.change}
      ticket: ${inputs.ticket}
      base: ${inputs.base}
      branch: ${inputs.branch}
      kind: change
      repo: ${inputs.repo}
    on_fail: abort
    next: branch

  - id: branch
    phase: prepare
    type: builtin
    call: open_branch
    with:
      repo: ${inputs.repo}
      branch: ${steps.start.outputs.branch}
      base: ${steps.start.outputs.base}
    on_fail: abort
    next: commands

  - id: commands
    phase: prepare
    label: Find the test command
    type: subworkflow
    workflow: repo-commands
    inputs: { repo: "${steps.branch.outputs.repo}", work: "${steps.branch.outputs.work}" }
    next: implement

  - id: implement
    phase: change
    label: Make the change
    agent: implementer
    skill: repo-implement
    isolate: worktree
    instruction: Make this change, with tests, and commit it.
    inputs:
      change: ${inputs.change}
      issue: ${steps.start.outputs.issue}
      acceptance_criteria: ${inputs.criteria}
      feedback: ${steps.accept.outputs.feedback}
      setup_command: ${config.commands.${steps.branch.outputs.repo}.setup}
      test_command: ${config.commands.${steps.branch.outputs.repo}.test}
      commit_subjects_must_match: ${steps.branch.outputs.commit_pattern}
      stack_skills: ${steps.branch.outputs.skills}
      lessons: ${memory.knowledge.implementation}
      repo_path: ${steps.branch.outputs.repo_path}
      branch: ${steps.branch.outputs.branch}
      base: ${steps.branch.outputs.base}
    outputs: { summary: string }
    checks:
      - branch_committed: { work: "${steps.branch.outputs.work}" }
    next: verify

  - id: verify
    phase: verify
    label: Test and review
    type: subworkflow
    workflow: verify-change
    inputs:
      work: ${steps.branch.outputs.work}
      goal: ${inputs.change} ${steps.start.outputs.issue}
      criteria: ${inputs.criteria}
      requests_at: accept=revise
      report: ${run.dir}/review.md
    on_fail: abort
    next: accept

  - id: accept
    phase: accept
    label: Accept the change
    type: gate
    prompt: |-
      ${steps.implement.outputs.summary}
      ${steps.verify.outputs.evidence}
      ${steps.branch.outputs.left_out}
      To see it: git -C "${steps.branch.outputs.repo_path}" diff ${steps.branch.outputs.base}..${steps.branch.outputs.branch}
      Accept the branch ${steps.branch.outputs.branch}? Merging it is left to you.
    show: ["${steps.verify.outputs.evidence_file}", "${run.dir}/review.md"]
    options:
      - { id: accept, label: Accept, to: close }
      - {
          id: pull_request,
          label: "Open a pull request, and push verified fixes for its CI",
          to: pull_request,
        }
      - { id: revise, label: Ask for changes, to: implement, input: feedback }
      - { id: reject, label: Reject; the branch is kept, to: rejected }

  # A commit made while the gate was open has not been checked.
  - id: close
    phase: accept
    type: builtin
    call: close_branch
    with: { work: "${steps.branch.outputs.work}", commit: "${steps.verify.outputs.commit}" }
    on_fail: verify

  - id: pull_request
    phase: accept
    label: Pull request
    type: subworkflow
    workflow: pull-request
    inputs:
      work: ${steps.branch.outputs.work}
      commit: ${steps.verify.outputs.commit}
      goal: ${inputs.change} ${steps.start.outputs.issue}
      summary: ${steps.implement.outputs.summary}
      criteria: ${inputs.criteria}
      requests_at: accept=revise
    on_fail: abort

  - id: rejected
    phase: accept
    type: builtin
    call: close_branch
    with: { work: "${steps.branch.outputs.work}" }
    on_fail: abort
    next: abort
