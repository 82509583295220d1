# yaml-language-server: $schema=../schemas/workflow.schema.json
name: verify-change
description: Test a branch in a clean checkout and review it, fixing what fails up to three times, and say what is established.
inputs:
  work: { type: json, required: true, description: "The branch, as open_branch gave it" }
  goal: { required: true, description: What the change must do }
  feedback: { description: What a person has asked for since }
  requests_at: {
    description: "A gate of the run, as GATE=option, where every change that was asked for still holds",
  }
  criteria: { description: The file of acceptance criteria that the change must meet }
  report: { required: true, description: Where the review goes }
  contract: { description: "The OpenAPI file, given to the contract command as MAESTRO_CONTRACT" }
defaults: { model: sonnet }
outputs:
  verdict: ${steps.judge.outputs.verdict}
  evidence: ${steps.judge.outputs.evidence}
  evidence_file: ${steps.judge.outputs.evidence_file}
  commit: ${steps.judge.outputs.commit}
nodes:
  # The worktree may have been deleted, or the run moved to another clone.
  - id: open
    type: builtin
    call: open_branch
    with: { repo: "${inputs.work.repo}", branch: "${inputs.work.branch}", base: "${inputs.work.base}" }
    next: requests

  - id: requests
    type: builtin
    call: typed_at_gate
    with: { at: "${inputs.requests_at}" }
    next: pin

  - id: pin
    type: builtin
    call: pin_checks
    with: { work: "${inputs.work}" }
    next: test

  - id: test
    label: Run the tests
    type: script
    when: ${steps.pin.outputs.commands.test}
    isolate: worktree
    inputs: { repo_path: "${inputs.work.repo_path}", commit: "${steps.pin.outputs.commit}" }
    setup: ${steps.pin.outputs.commands.setup}
    command: ${steps.pin.outputs.commands.test}
    paths: ${steps.pin.outputs.paths}
    env: { CI: "true" }
    confirm: direct
    timeout: 1800
    on_fail: baseline
    next: contract

  # No fixer can mend what fails without the change too.
  - id: baseline
    label: Compare with the base
    type: subworkflow
    workflow: baseline
    inputs: { work: "${inputs.work}" }
    on_fail: abort
    routes:
      - { when: "${steps.baseline.outputs.then} == again", to: pin }
      - { when: "${steps.baseline.outputs.then} == leave", to: reviewer }
      - { to: failure }

  - id: failure
    type: builtin
    call: describe_failure
    with: { log: "${steps.test.outputs.log}" }
    next: fix

  - id: contract
    label: Check the contract
    type: script
    when: ${steps.pin.outputs.commands.contract}
    isolate: worktree
    inputs: { repo_path: "${inputs.work.repo_path}", commit: "${steps.pin.outputs.commit}" }
    setup: ${steps.pin.outputs.commands.setup}
    command: ${steps.pin.outputs.commands.contract}
    paths: ${steps.pin.outputs.paths}
    env: { CI: "true", MAESTRO_CONTRACT: "${inputs.contract}" }
    confirm: direct
    timeout: 1800
    on_fail: fix
    next: reviewer

  - id: reviewer
    type: builtin
    call: choose_reviewer
    with: { work: "${steps.open.outputs.work}" }
    next: review

  - id: review
    label: Review the change
    agent: ${steps.reviewer.outputs.role}
    skill: repo-review
    instruction: >-
      Review the change from `base` to `commit`, which is checked out in `folder`. Paths of code start there.
      Tests that are "done" passed.
    inputs:
      goal: ${inputs.goal}
      acceptance_criteria: ${inputs.criteria}
      requests_that_amend_the_goal: ${steps.requests.outputs.text}
      feedback: ${inputs.feedback}
      folder: ${steps.open.outputs.folder}
      base: ${inputs.work.base}
      commit: ${steps.pin.outputs.commit}
      test_command: ${steps.pin.outputs.commands.test}
      tests: ${steps.test.status} ${steps.test.outputs.log}
      reply_to_the_last_review: ${steps.fix.outputs.summary}
      stack_skills: ${steps.open.outputs.skills}
      lessons: ${memory.knowledge.review}
    artifact: ${inputs.report}
    outputs: { blocking: boolean, summary: string }
    routes:
      - { when: "${steps.review.outputs.blocking}", to: fix }
      - { to: proof }

  # Only a failure here shows that the new tests test the change.
  - id: proof
    label: Try the new tests without the change
    type: script
    when: ["${steps.pin.outputs.tests_alone}", "${steps.test.status} == done"]
    isolate: worktree
    inputs: { repo_path: "${inputs.work.repo_path}", commit: "${steps.pin.outputs.tests_alone}" }
    setup: ${steps.pin.outputs.commands.setup}
    command: ${steps.pin.outputs.commands.test}
    paths: ${steps.pin.outputs.paths}
    env: { CI: "true" }
    confirm: direct
    timeout: 1800
    on_fail: continue
    next: judge

  - id: fix
    label: Fix what failed
    agent: implementer
    skill: fix-loop
    isolate: worktree
    instruction: >-
      Fix `tests` if they failed, else `contract_check` if it failed, else the blockers in the review. Commit.
      A check that is "done" passed.
    inputs:
      goal: ${inputs.goal}
      acceptance_criteria: ${inputs.criteria}
      requests_that_amend_the_goal: ${steps.requests.outputs.text}
      feedback: ${inputs.feedback}
      tests: ${steps.test.status} ${steps.test.reason}
      output_of_the_last_failed_tests: ${steps.failure.outputs.excerpt}
      contract_check: ${steps.contract.status} ${steps.contract.outputs.log}
      review_if_any: ${inputs.report}
      setup_command: ${steps.pin.outputs.commands.setup}
      test_command: ${steps.pin.outputs.commands.test}
      commit_subjects_must_match: ${steps.open.outputs.commit_pattern}
      stack_skills: ${steps.open.outputs.skills}
      repo_path: ${inputs.work.repo_path}
      branch: ${inputs.work.branch}
      base: ${inputs.work.base}
    outputs: { summary: string }
    checks:
      - branch_committed: { work: "${inputs.work}" }
    max_visits: 3
    on_exhausted: judge
    next: pin

  - id: judge
    type: builtin
    call: judge_commit
    with: { work: "${inputs.work}" }
    on_fail: open
