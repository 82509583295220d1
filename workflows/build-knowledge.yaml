# yaml-language-server: $schema=../schemas/workflow.schema.json
name: build-knowledge
description: Map the code, write the living docs from it, and seed the lessons that later runs are given.
defaults: { model: sonnet }
outputs:
  summary: ${steps.write.outputs.summary}
nodes:
  - id: maps
    label: Codebase maps
    type: subworkflow
    workflow: design-maps
    on_fail: abort
    next: survey

  - id: survey
    type: builtin
    call: plan_knowledge
    on_fail: abort
    next: write

  - id: write
    label: Write the living docs
    skill: build-knowledge
    instruction: >-
      Write the living docs in docs/ from these repositories. Write the conventions that their code establishes
      as authoritative lessons, under the domains product, design, implementation, review and testing.
    inputs:
      repos: ${steps.survey.outputs.repos}
      maps: docs/codebase-map.md in each repository
      lessons_file: .maestro/memory/incoming/${run.slug}.json
      put_right: ${steps.consolidate.reason}
    artifact: docs/architecture.md
    outputs: { summary: string }
    # Not an artifact, since consolidation takes the file away.
    checks:
      - file_nonempty: { path: ".maestro/memory/incoming/${run.slug}.json" }
    on_fail: abort
    next: consolidate

  - id: consolidate
    type: builtin
    call: consolidate_memory
    on_fail: write
    next: stamp

  - id: stamp
    type: builtin
    call: record_knowledge
    with: { repos: "${steps.survey.outputs.repos}" }
