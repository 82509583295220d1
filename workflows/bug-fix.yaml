# yaml-language-server: $schema=../schemas/workflow.schema.json
name: bug-fix
description: Show a bug with a failing test, then fix it on a branch of its own, test it and review it.
inputs:
  bug: { required: true, description: "What happens, and what should; or an issue's URL or number" }
  repo: { description: "In an umbrella workspace, the repository" }
  ticket: { description: "An issue's URL or number, or its name in another tracker" }
  base: { description: "The branch to start from, fetched first; else conventions.base, else HEAD" }
  branch: { description: "The branch to make; else conventions.branch names it" }
defaults: { model: sonnet }
outputs:
  branch: ${steps.branch.outputs.branch}
  commit: ${steps.verify.outputs.commit}
  verdict: ${steps.verify.outputs.verdict}
  pull_request: ${steps.pull_request.outputs.pull_request}
  pushed: ${steps.pull_request.outputs.commit}
  outcome: ${steps.pull_request.outputs.outcome}
  reproduced: ${steps.proof.outputs.proven}
guarantees:
  - { gate: accept=accept, before: close }
  - { gate: accept=pull_request, before: push }
phases:
  - { id: prepare, title: Prepare }
  - { id: reproduce, title: Show the bug }
  - { id: fix, title: Fix it }
  - { id: verify, title: Test and review }
  - { id: accept, title: Accept }
nodes:
  - id: start
    phase: prepare
    label: Read the request
    type: subworkflow
    workflow: start-from
    inputs:
      request: ${inputs.bug}
      ticket: ${inputs.ticket}
      base: ${inputs.base}
      branch: ${inputs.branch}
      kind: fix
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
    next: before

  # A test that fails proves nothing in a suite that was failing anyway.
  - id: before
    phase: reproduce
    label: Run the tests as they are
    type: subworkflow
    workflow: baseline
    inputs: { work: "${steps.branch.outputs.work}" }
    on_fail: abort
    next: reproduce

  - id: reproduce
    phase: reproduce
    label: Write a failing test
    agent: qa
    skill: bug-reproduce
    isolate: worktree
    instruction: Commit a test that fails because of this bug. Do not fix the bug.
    inputs:
      bug: ${inputs.bug}
      issue: ${steps.start.outputs.issue}
      setup_command: ${config.commands.${steps.branch.outputs.repo}.setup}
      test_command: ${config.commands.${steps.branch.outputs.repo}.test}
      commit_subjects_must_match: ${steps.branch.outputs.commit_pattern}
      output_of_a_run_that_wrongly_passed: ${steps.red.outputs.log}
      stack_skills: ${steps.branch.outputs.skills}
      lessons: ${memory.knowledge.testing}
      repo_path: ${steps.branch.outputs.repo_path}
      branch: ${steps.branch.outputs.branch}
      base: ${steps.branch.outputs.base}
    outputs: { test: string, cause: string }
    checks:
      - branch_committed: { work: "${steps.branch.outputs.work}" }
    max_visits: 3
    next: pin

  - id: pin
    phase: reproduce
    type: builtin
    call: pin_checks
    with: { work: "${steps.branch.outputs.work}" }
    on_fail: abort
    next: red

  - id: red
    phase: reproduce
    label: See the test fail
    type: script
    when: ${steps.pin.outputs.commands.test}
    isolate: worktree
    inputs: { repo_path: "${steps.branch.outputs.repo_path}", commit: "${steps.pin.outputs.commit}" }
    setup: ${steps.pin.outputs.commands.setup}
    command: ${steps.pin.outputs.commands.test}
    paths: ${steps.pin.outputs.paths}
    env: { CI: "true" }
    confirm: direct
    timeout: 1800
    on_fail: continue
    routes:
      - { when: "${steps.red.status} == done", to: reproduce }
      - { to: fix }

  - id: fix
    phase: fix
    label: Fix the bug
    agent: implementer
    skill: repo-implement
    isolate: worktree
    instruction: Fix the cause of this bug, so that the failing test passes as it is written, and commit the fix.
    inputs:
      bug: ${inputs.bug}
      issue: ${steps.start.outputs.issue}
      failing_test: ${steps.reproduce.outputs.test}
      its_output: ${steps.red.outputs.log}
      likely_cause: ${steps.reproduce.outputs.cause}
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
      goal: "Fix this bug, keeping the test that shows it: ${inputs.bug} ${steps.start.outputs.issue}"
      requests_at: accept=revise
      report: ${run.dir}/review.md
    on_fail: abort
    next: proof

  - id: proof
    phase: verify
    type: builtin
    call: judge_reproduction
    with:
      work: ${steps.branch.outputs.work}
      commit: ${steps.pin.outputs.commit}
      before: ${steps.before.outputs.status}
      after: ${steps.red.status}
      exit_code: ${steps.red.outputs.exit_code}
    next: accept

  - id: accept
    phase: accept
    label: Accept the fix
    type: gate
    prompt: |-
      ${steps.fix.outputs.summary}
      ${steps.proof.outputs.evidence}.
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
      - { id: revise, label: Ask for changes, to: fix, input: feedback }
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
      goal: "Fix this bug, keeping the test that shows it: ${inputs.bug} ${steps.start.outputs.issue}"
      summary: ${steps.fix.outputs.summary}
      proof: ${steps.proof.outputs.evidence}
      requests_at: accept=revise
    on_fail: abort

  - id: rejected
    phase: accept
    type: builtin
    call: close_branch
    with: { work: "${steps.branch.outputs.work}" }
    on_fail: abort
    next: abort
