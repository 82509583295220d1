# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-llds
description: Choose the repositories that change, and get a low-level design for each.
outputs:
  llds: ${steps.select.outputs.llds}
nodes:
  - id: list
    type: builtin
    call: list_llds
    routes:
      - { when: "${steps.list.outputs.ask}", to: scope }
      - { to: select }

  - id: scope
    label: Choose the repositories
    type: gate
    prompt: |-
      Which repositories does this feature change? ${steps.select.reason}${steps.repos.outputs.failures.0.error}
      The design mentions ${steps.list.outputs.suggested}. The workspace has ${steps.list.outputs.repos}.
    options:
      - { id: suggested, label: Those it mentions, to: select }
      - { id: all, label: All of them, to: select }
      - { id: pick, label: Let me name them, to: select, input: repositories }
      - { id: reject, label: Stop, to: abort }

  - id: select
    type: builtin
    call: select_llds
    with: { choice: "${steps.scope.outputs.choice}", pick: "${steps.scope.outputs.repositories}" }
    on_fail: scope
    routes:
      - { when: "${steps.select.outputs.alone}", to: only }
      - { to: repos }

  # A feature in one repository has nobody to hand a child run to, and its design is approved as a whole.
  - id: only
    label: Design the repository
    type: subworkflow
    workflow: design-document
    inputs:
      kind: lld
      title: the low-level design of "${steps.select.outputs.due.0.name}"
      document: ${run.dir}/lld/${steps.select.outputs.due.0.name}
      sources:
        repository: ${steps.select.outputs.due.0}
        hld_if_any: ${steps.select.outputs.hld}
        prd: ${run.dir}/prd.md
        requirement: ${run.dir}/requirement/
      interview: ${steps.select.outputs.interview}
      own_gate: false
      lessons: ${memory.knowledge.design}
    on_fail: abort

  - id: repos
    label: One run for each repository
    type: map
    over: ${steps.select.outputs.due}
    as: repo
    separate_runs: true
    on_item_fail: continue
    steps:
      - id: lld
        label: Design the repository
        type: subworkflow
        workflow: design-document
        inputs:
          kind: lld
          title: the low-level design of "${loop.repo.name}"
          document: .maestro/runs/${inputs.slug}/lld/${loop.repo.name}
          sources:
            repository: ${loop.repo}
            hld: .maestro/runs/${inputs.slug}/hld.md
            prd: .maestro/runs/${inputs.slug}/prd.md
          lessons: ${memory.knowledge.design}
        on_fail: abort
    routes:
      - { when: "${steps.repos.outputs.failed}", to: scope }
      - { to: end }
