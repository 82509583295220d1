# yaml-language-server: $schema=../schemas/workflow.schema.json
name: baseline
description: Run the tests on a branch's base, once for each commit, and ask a person if they fail there.
inputs:
  work: { type: json, required: true, description: "The branch, as open_branch gave it" }
outputs:
  status: ${steps.result.outputs.status}
  then: ${steps.result.outputs.then}
nodes:
  - id: plan
    type: builtin
    call: plan_baseline
    with: { work: "${inputs.work}", choice: "${steps.red_base.outputs.choice}" }
    next: base

  - id: base
    label: Test the base
    type: script
    when: ${steps.plan.outputs.due}
    isolate: worktree
    inputs: { repo_path: "${inputs.work.repo_path}", commit: "${inputs.work.base}" }
    setup: ${steps.plan.outputs.commands.setup}
    command: ${steps.plan.outputs.commands.test}
    paths: ${steps.plan.outputs.paths}
    env: { CI: "true" }
    confirm: direct
    timeout: 1800
    on_fail: continue
    next: result

  - id: result
    type: builtin
    call: judge_baseline
    with:
      work: ${inputs.work}
      script: ${steps.plan.outputs.script}
      exit_code: ${steps.base.outputs.exit_code}
      log: ${steps.base.outputs.log}
      reason: ${steps.base.reason}
      choice: ${steps.red_base.outputs.choice}
    routes:
      - { when: "${steps.result.outputs.then} == ask", to: red_base }
      - { to: end }

  - id: red_base
    label: The tests fail on the base
    type: gate
    confirm: direct
    prompt: |-
      The tests of "${inputs.work.repo}" fail without this change, in a clean checkout of ${inputs.work.base}.
      ${steps.result.outputs.cause}
      What should happen?
    show: .maestro/runs/${inputs.slug}/commands/${inputs.work.repo}.json
    options:
      - { id: retry, label: I have put it right; run them again, to: plan }
      - { id: change, label: 'Change the commands, such as "setup: make deps"', to: store, input: lines }
      - { id: fix, label: Making them pass is part of this change, to: plan }
      - { id: leave, label: "Go on, marked as failing", to: plan }

  - id: store
    type: builtin
    call: store_commands
    with: { repo: "${inputs.work.repo}" }
    next: plan
