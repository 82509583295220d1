# yaml-language-server: $schema=../schemas/workflow.schema.json
name: retrospect
description: Update the living docs for a finished run, and keep its lessons.
meta: { entry: true }
inputs:
  of: { required: true, description: The run to look back on }
  repos: {
    type: list,
    default: [],
    description: "The commits that the docs will then describe, each {name, commit}",
  }
  docs: { description: "The folder of the living docs to update, if not the project's own docs/" }
defaults: { model: sonnet }
outputs:
  summary: ${steps.learn.outputs.summary}
  promoted: ${steps.consolidate.outputs.promoted}
  skipped: ${steps.consolidate.outputs.skipped}
nodes:
  - id: find
    label: Find the run
    type: builtin
    call: find_run
    with: { slug: "${inputs.of}" }
    on_fail: abort
    next: learn

  - id: learn
    label: Update the docs and note the lessons
    skill: retrospect
    instruction: >-
      Look back on this run. Update the living docs for what it built: in `docs_folder` if the inputs name one,
      else in docs/. Write its lessons under the domains product, design, implementation, review and testing.
    inputs:
      docs_folder: ${inputs.docs}
      documents: .maestro/runs/${inputs.of}/
      loops_and_decisions: maestro report --slug ${inputs.of}
      history_of_one_step: maestro log --slug ${inputs.of} --step STEP
      branches: ${inputs.repos}
      lessons_so_far: maestro memory
      lessons_file: .maestro/memory/incoming/${inputs.of}.json
      put_right: ${steps.consolidate.reason}
    outputs: { summary: string }
    # Not an artifact, since consolidation takes the file away.
    checks:
      - file_nonempty: { path: ".maestro/memory/incoming/${inputs.of}.json" }
    next: consolidate

  - id: consolidate
    type: builtin
    call: consolidate_memory
    on_fail: learn
    next: stamp

  - id: stamp
    type: builtin
    when: ${steps.learn.status} == done
    call: record_knowledge
    with: { repos: "${inputs.repos}", only_current: true }
