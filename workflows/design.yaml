# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design
description: Write each design document that is missing or outdated, in order.
inputs:
  pass: {
    type: number,
    default: 1,
    description: "Which pass this is; only the first looks at the codebase maps",
  }
nodes:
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
      require_direction: false
    on_fail: abort
    next: maps

  - id: maps
    label: Codebase maps
    type: subworkflow
    when: ${inputs.pass} == 1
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
    workflow: design-document
    inputs:
      kind: hld
      title: the high-level design
      document: ${run.dir}/hld
      files: ["${run.dir}/hld.md", "${run.dir}/open-questions.json"]
      sources:
        prd: ${run.dir}/prd.md
        repositories: ${steps.repos.outputs.repos}
        maps: docs/codebase-map.md in each repository, and docs/architecture.md
      lessons: ${memory.knowledge.design}
    on_fail: abort
    next: lld

  - id: lld
    label: Low-level designs
    type: subworkflow
    workflow: design-llds
    on_fail: abort
    next: contract

  - id: contract
    label: Contract
    type: subworkflow
    workflow: derived-document
    inputs:
      title: the API contract
      skill: api-contract
      path: ${run.dir}/openapi.yaml
      sources: { hld: "${run.dir}/hld.md", llds: "${steps.lld.outputs.llds}" }
    on_fail: abort
    next: cases

  - id: cases
    label: Test cases
    type: subworkflow
    workflow: derived-document
    inputs:
      title: the test cases
      skill: functional-testcases
      path: ${run.dir}/test-cases.md
      sources:
        prd: ${run.dir}/prd.md
        contract: ${run.dir}/openapi.yaml
        llds: ${steps.lld.outputs.llds}
      lessons: ${memory.knowledge.testing}
    on_fail: abort
