# yaml-language-server: $schema=../schemas/scenario.schema.json
replies: { confirm: confirm }
scenarios:
  - name: a request in words goes straight to the brief
    inputs: { feature: Saved searches }
    expect:
      path: [open, brief, confirm]
      files: { "${run.dir}/requirement/request.md": Saved searches }
  - name: it asks until there is a requirement
    replies: { ask: [added, { option: describe, input: Saved searches }] }
    expect:
      path: [open, ask, open, ask, open, brief, confirm]
      files: { "${run.dir}/requirement/request.md": Saved searches }
  - name: corrections and references reach the brief
    inputs: { feature: Saved searches }
    replies:
      confirm: [{ option: revise, input: Members only }, { option: references, input: docs/search.md }]
    expect: { prompts: { brief: [Members only, docs/search.md] } }
  - name: a PRD that exists needs no brief
    files: { "${run.dir}/prd.md": "# PRD" }
    expect: { path: [open] }
  - name: stopping before there is a requirement
    replies: { ask: reject }
    expect: { status: failed }
  - name: stopping at the goal
    inputs: { feature: Saved searches }
    replies: { confirm: reject }
    expect: { status: failed }
