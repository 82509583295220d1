# yaml-language-server: $schema=../schemas/workflow.schema.json
name: quick-change
description: Make a small change on a branch of its own, test it, review it and hand it over.
inputs:
  change: { required: true, description: What to change }
  repo: { description: "In an umbrella workspace, the repository" }
  branch: { default: "change/${run.slug}", description: The branch to make }
  criteria: { description: The file of acceptance criteria that the change must meet }
defaults: { model: sonnet }
outputs:
  branch: ${steps.branch.outputs.branch}
  commit: ${steps.verify.outputs.commit}
  verdict: ${steps.verify.outputs.verdict}
guarantees: [{ gate: accept=accept, before: close }]
phases:
  - { id: prepare, title: Prepare }
  - { id: change, title: Make the change }
  - { id: verify, title: Test and review }
  - { id: accept, title: Accept }
nodes:
  - id: branch
    phase: prepare
    type: builtin
    call: open_branch
    with: { repo: "${inputs.repo}", branch: "${inputs.branch}" }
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
      acceptance_criteria: ${inputs.criteria}
      feedback: ${steps.accept.outputs.feedback}
      setup_command: ${steps.commands.outputs.setup}
      test_command: ${steps.commands.outputs.test}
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
      goal: ${inputs.change}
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
      - { id: revise, label: Ask for changes, to: implement, input: feedback }
      - { id: reject, label: Reject; the branch is kept, to: rejected }

  # A commit made while the gate was open has not been checked.
  - id: close
    phase: accept
    type: builtin
    call: close_branch
    with: { work: "${steps.branch.outputs.work}", commit: "${steps.verify.outputs.commit}" }
    on_fail: verify

  - id: rejected
    phase: accept
    type: builtin
    call: close_branch
    with: { work: "${steps.branch.outputs.work}" }
    on_fail: abort
    next: abort
