# yaml-language-server: $schema=../schemas/workflow.schema.json
name: pull-request
description: Push an accepted branch, open or update its pull request, and see it through CI. It is never merged.
inputs:
  work: { type: json, required: true, description: "The branch, as open_branch gave it" }
  commit: { required: true, description: The commit that a person accepted }
  goal: { required: true, description: What the change must do }
  summary: { description: What it does }
  proof: { description: What is established besides the evidence of verify-change }
  criteria: { description: The file of acceptance criteria that the change must meet }
  requests_at: { description: As for verify-change }
  contract: { description: "The OpenAPI file for the contract command, from the project's root" }
  replies: { type: boolean, default: false, description: Post the accepted replies of address-review }
defaults: { model: sonnet }
outputs:
  pull_request: ${steps.push.outputs.pull_request}
  commit: ${steps.push.outputs.commit}
  outcome: ${steps.ci.outputs.summary}${steps.push.outputs.note}
  replies_posted: ${steps.reply.outputs.posted}
nodes:
  - id: reopen
    type: builtin
    call: open_branch
    with: { repo: "${inputs.work.repo}", branch: "${inputs.work.branch}", base: "${inputs.work.base}" }
    on_fail: abort
    next: update

  - id: update
    label: Catch up with the base
    type: subworkflow
    workflow: catch-up
    inputs: { work: "${steps.reopen.outputs.work}", commit: "${inputs.commit}", goal: "${inputs.goal}" }
    on_fail: abort
    routes:
      - { when: "${steps.update.outputs.pushed} and ${steps.push.visits}", to: red_ci }
      - { when: "${steps.update.outputs.changed}", to: recheck }
      - { to: push }

  - id: recheck
    label: Test and review again
    type: subworkflow
    workflow: verify-change
    inputs:
      work: ${steps.update.outputs.work}
      goal: ${inputs.goal}
      criteria: ${inputs.criteria}
      feedback: ${steps.push_anyway.outputs.guidance} ${steps.red_ci.outputs.guidance}
      requests_at: ${inputs.requests_at}
      report: ${run.dir}/repos/${inputs.work.repo}/pull-request-review.md
      contract: ${steps.reopen.outputs.to_project}/${inputs.contract}
    on_fail: abort
    # The decision covers Maestro's own verified commits, and none that was added while its gate was open.
    routes:
      - when: ${steps.recheck.outputs.verdict} == verified and ${steps.reopen.outputs.commit} == ${inputs.commit}
        to: push
      - { to: push_anyway }

  - id: push_anyway
    label: Push the new commits?
    type: gate
    prompt: |-
      ${inputs.work.branch} has changed since you accepted it. Push it as it is now?
      ${steps.recheck.outputs.evidence}
    show: [
      "${steps.recheck.outputs.evidence_file}",
      "${run.dir}/repos/${inputs.work.repo}/pull-request-review.md",
    ]
    options:
      - { id: push, label: Push it, to: push }
      - { id: revise, label: Ask for changes, to: mend, input: guidance }
      - { id: stop, label: Stop; the branch is kept, to: abort }

  - id: push
    label: Push and open the pull request
    type: builtin
    call: push_branch
    with:
      work: ${steps.update.outputs.work}
      accepted: ${inputs.commit}
      verified: ${steps.recheck.outputs.commit}
      summary: ${inputs.summary}
      proof: ${inputs.proof}
    timeout: 600
    routes:
      - { when: "not ${steps.push.outputs.pull_request}", to: put_away }
      - { when: "${inputs.replies} and ${steps.push.visits} == 1", to: reply }
      - { to: ci }

  - id: reply
    label: Reply to the comments
    type: builtin
    call: post_replies
    with: { work: "${inputs.work}", commit: "${steps.push.outputs.commit}" }
    timeout: 600
    next: ci

  - id: ci
    label: Wait for CI
    type: builtin
    call: wait_for_checks
    with: { work: "${inputs.work}", commit: "${steps.push.outputs.commit}" }
    timeout: 600
    retries: 2
    backoff: 10
    max_visits: 16
    on_exhausted: put_away
    routes:
      - { when: "${steps.ci.outputs.state} == pending", to: ci }
      - { when: "${steps.ci.outputs.state} == failed", to: mend }
      - { to: put_away }

  - id: mend
    label: Fix what failed in CI
    agent: implementer
    skill: fix-loop
    isolate: worktree
    instruction: Do what any `guidance` asks, and fix the failures in the file `ci_failures` if there is one. Commit.
    inputs:
      goal: ${inputs.goal}
      acceptance_criteria: ${inputs.criteria}
      ci_failures: ${steps.ci.outputs.failures}
      guidance: ${steps.push_anyway.outputs.guidance} ${steps.red_ci.outputs.guidance}
      setup_command: ${config.commands.${inputs.work.repo}.setup}
      test_command: ${config.commands.${inputs.work.repo}.test}
      commit_subjects_must_match: ${steps.reopen.outputs.commit_pattern}
      stack_skills: ${steps.reopen.outputs.skills}
      repo_path: ${inputs.work.repo_path}
      branch: ${inputs.work.branch}
      base: ${inputs.work.base}
    outputs: { summary: string }
    checks:
      - branch_committed: { work: "${inputs.work}", may_be_empty: true }
    max_visits: 3
    on_exhausted: red_ci
    next: update

  - id: red_ci
    label: CI still fails
    type: gate
    prompt: |-
      What should happen to ${steps.push.outputs.pull_request}? ${steps.ci.outputs.summary}.
      The fixer says: ${steps.mend.outputs.summary}
      The logs: ${steps.ci.outputs.failures}
    options:
      - { id: leave, label: Leave it open as it is, to: put_away }
      - { id: retry, label: Try again with guidance, to: mend, input: guidance }
      - { id: wait, label: I have restarted CI; wait for it, to: ci }

  - id: put_away
    type: builtin
    call: close_branch
    with: { work: "${inputs.work}" }
    on_fail: continue
