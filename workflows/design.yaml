# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design
description: Write each design document that applies and is missing or outdated.
inputs:
  pass: {
    type: number,
    default: 1,
    description: "Which pass this is; only the first maps the code, or has a gate for the PRD or HLD",
  }
nodes:
  - id: outline
    type: builtin
    call: design_outline
    with: { pass: "${inputs.pass}" }
    next: groundwork

  - id: groundwork
    label: Requirements and maps
    type: parallel
    on_fail: abort
    branches:
      - id: product
        steps:
          - id: prd
            label: PRD
            type: subworkflow
            workflow: design-document
            inputs:
              kind: prd
              title: the PRD
              document: ${run.dir}/prd
              sources: { requirement: "${run.dir}/requirement/", brief: "${run.dir}/brief.md" }
              lessons: ${memory.knowledge.product}
              own_gate: ${steps.outline.outputs.approve_prd}
            on_fail: abort
      - id: code
        steps:
          - id: maps
            label: Codebase maps
            type: subworkflow
            when: ${inputs.pass} == 1 and ${steps.outline.outputs.large}
            workflow: design-maps
            on_fail: abort
    next: repos

  - id: repos
    type: builtin
    call: list_repos
    next: hld

  - id: hld
    label: High-level design
    type: subworkflow
    when: ${steps.outline.outputs.hld}
    workflow: design-document
    inputs:
      kind: hld
      title: the high-level design
      document: ${run.dir}/hld
      sources:
        prd: ${run.dir}/prd.md
        requirement: ${run.dir}/requirement/
        repositories: ${steps.repos.outputs.repos}
        maps: docs/codebase-map.md in each repository, and docs/architecture.md if there is one
      lessons: ${memory.knowledge.design}
      own_gate: ${steps.outline.outputs.approve_hld}
    on_fail: abort
    next: lld

  - id: lld
    label: Low-level designs
    type: subworkflow
    workflow: design-llds
    on_fail: abort
    next: http

  - id: http
    type: builtin
    call: plan_contract
    next: derived

  - id: derived
    label: Contract and test cases
    type: parallel
    on_fail: abort
    branches:
      - id: api
        steps:
          - id: contract
            label: Contract
            type: subworkflow
            when: ${steps.http.outputs.applies}
            workflow: derived-document
            inputs:
              title: the API contract
              skill: api-contract
              path: ${run.dir}/openapi.yaml
              sources: { llds: "${steps.lld.outputs.llds}", requirement: "${run.dir}/requirement/" }
            on_fail: abort
      - id: tests
        steps:
          - id: cases
            label: Test cases
            type: subworkflow
            workflow: derived-document
            inputs:
              title: the test cases
              skill: functional-testcases
              path: ${run.dir}/test-cases.md
              sources:
                criteria: ${run.dir}/criteria.md
                prd: ${run.dir}/prd.md
                llds: ${steps.lld.outputs.llds}
              lessons: ${memory.knowledge.testing}
            on_fail: abort
