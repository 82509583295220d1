# yaml-language-server: $schema=../schemas/workflow.schema.json
name: start-from
description: Read a run's issue and fetch its base, if it has them, and name its branch.
inputs:
  request: { description: "Words, or an issue's URL or number" }
  ticket: {}
  base: {}
  branch: {}
  kind: { default: change, description: "What {kind} stands for in conventions.branch" }
  repo: {}
outputs:
  issue: ${steps.started.outputs.issue}
  ticket: ${steps.started.outputs.ticket}
  branch: ${steps.wish.outputs.branch}
  base: ${steps.started.outputs.base}
nodes:
  - id: wish
    type: builtin
    call: plan_start
    with: &wish
      request: ${inputs.request}
      ticket: ${inputs.ticket}
      base: ${inputs.base}
      branch: ${inputs.branch}
      kind: ${inputs.kind}
      repo: ${inputs.repo}
    on_fail: abort
    next: download

  - id: download
    label: Fetch the issue and the base
    type: builtin
    when: ${steps.wish.outputs.fetch}
    call: fetch_start
    with: *wish
    timeout: 600
    next: started

  - id: started
    type: builtin
    call: describe_start
    on_fail: abort
