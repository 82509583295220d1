# yaml-language-server: $schema=../schemas/workflow.schema.json
name: verify-change
description: Test and review a branch, fixing what fails up to three times, and say what is established.
inputs:
  work: { type: json, required: true, description: "The branch, as open_branch gave it" }
  goal: { required: true, description: What the change must do }
  feedback: { description: What a person has asked for since }
  requests_at: {
    description: "A gate of the run, as GATE=option, where every change that was asked for still holds",
  }
  report: { required: true, description: Where the review goes }
  contract: { description: "The OpenAPI file, given to the contract command as MAESTRO_CONTRACT" }
defaults: { model: sonnet }
outputs:
  verdict: ${steps.judge.outputs.verdict}
  evidence: ${steps.judge.outputs.evidence}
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
    call: branch_committed
    with: { work: "${inputs.work}" }
    next: test

  - id: test
    label: Run the tests
    type: script
    when: ${config.commands.${inputs.work.repo}.test}
    run: [sh, -c, "${config.commands.${inputs.work.repo}.test}"]
    cwd: ${inputs.work.folder}
    confirm: direct
    timeout: 1800
    on_fail: fix
    next: contract

  - id: contract
    label: Check the contract
    type: script
    when: ${config.commands.${inputs.work.repo}.contract}
    run: [sh, -c, "${config.commands.${inputs.work.repo}.contract}"]
    cwd: ${inputs.work.folder}
    env: { MAESTRO_CONTRACT: "${inputs.contract}" }
    confirm: direct
    timeout: 1800
    on_fail: fix
    next: reviewer

  - id: reviewer
    type: builtin
    call: choose_reviewer
    with: { work: "${inputs.work}" }
    next: review

  - id: review
    label: Review the change
    agent: ${steps.reviewer.outputs.role}
    skill: repo-review
    instruction: Review the change from `base` to `commit`, which is checked out in `folder`.
    inputs:
      goal: ${inputs.goal}
      requests_that_amend_the_goal: ${steps.requests.outputs.text}
      feedback: ${inputs.feedback}
      folder: ${inputs.work.folder}
      base: ${inputs.work.base}
      commit: ${steps.pin.outputs.commit}
      passing_test_output: ${steps.test.outputs.log}
      reply_to_the_last_review: ${steps.fix.outputs.summary}
      stack_skills: ${steps.open.outputs.skills}
      lessons: ${memory.knowledge.review}
    artifact: ${inputs.report}
    outputs: { blocking: boolean, summary: string }
    routes:
      - { when: "${steps.review.outputs.blocking}", to: fix }
      - { to: judge }

  - id: fix
    label: Fix what failed
    agent: implementer
    skill: fix-loop
    isolate: worktree
    instruction: Fix `tests` if they failed, else `contract_check` if it failed, else the blockers in `review`. Commit.
    inputs:
      goal: ${inputs.goal}
      requests_that_amend_the_goal: ${steps.requests.outputs.text}
      feedback: ${inputs.feedback}
      tests: ${steps.test.status} ${steps.test.reason}
      contract_check: ${steps.contract.status} ${steps.contract.outputs.log}
      review: ${inputs.report}
      test_command: ${config.commands.${inputs.work.repo}.test}
      stack_skills: ${steps.open.outputs.skills}
      repo_path: ${inputs.work.repo_path}
      branch: ${inputs.work.branch}
    outputs: { summary: string }
    checks:
      - branch_committed: { work: "${inputs.work}" }
    max_visits: 3
    on_exhausted: judge
    next: pin

  - id: judge
    type: builtin
    call: judge_change
    with:
      work: ${inputs.work}
      commit: ${steps.pin.outputs.commit}
      committed: ${steps.pin.status}
      test: ${steps.test.status}
      contract: ${steps.contract.status}
      review: ${steps.review.status}
      blocking: ${steps.review.outputs.blocking}
    on_fail: open
