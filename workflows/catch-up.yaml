# yaml-language-server: $schema=../schemas/workflow.schema.json
name: catch-up
description: Merge into a branch what its base and its remote have gained, and have any conflict resolved.
inputs:
  work: { type: json, required: true, description: "The branch, as open_branch gave it" }
  commit: { required: true, description: The commit to compare the result with }
  goal: { required: true, description: What the change must do }
defaults: { model: sonnet }
outputs:
  work: ${steps.merge_base.outputs.work}
  pushed: ${steps.merge_base.outputs.pushed}
  changed: ${steps.merge_base.outputs.changed}
nodes:
  - id: merge_base
    label: Merge what is new
    type: builtin
    call: catch_up
    with: { work: "${inputs.work}", commit: "${inputs.commit}" }
    timeout: 600
    max_visits: 30
    routes:
      - { when: "${steps.merge_base.outputs.conflicts}", to: resolve }
      - { when: "${steps.merge_base.outputs.commit}", to: end }
      - { to: abort }

  - id: resolve
    label: Resolve the conflicts
    agent: implementer
    skill: merge-resolve
    isolate: worktree
    instruction: Merge the commit `merge` into the branch, resolve its conflicts, and commit.
    inputs:
      merge: ${steps.merge_base.outputs.merge}
      conflicts: ${steps.merge_base.outputs.conflicts}
      goal: ${inputs.goal}
      repo_path: ${inputs.work.repo_path}
      branch: ${inputs.work.branch}
      base: ${inputs.work.base}
    outputs: { summary: string }
    checks:
      - branch_committed: { work: "${inputs.work}", may_be_empty: true }
    max_visits: 3
    next: merge_base
