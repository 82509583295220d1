# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-maps
description: Write each codebase map that is missing or stale.
defaults: { model: sonnet }
nodes:
  - id: plan
    type: builtin
    call: plan_maps
    routes:
      - { when: "${steps.plan.outputs.stale_count}", to: refresh }
      - { to: end }

  - id: refresh
    label: Map each repository
    type: map
    over: ${steps.plan.outputs.stale}
    as: repo
    on_item_fail: ask
    on_fail: abort
    steps:
      - id: write
        label: Map the repository
        agent: analyst
        skill: codebase-map
        instruction: Map this repository. If the inputs have `changed_since`, only update its map for what changed after that commit.
        inputs: { repository: "${loop.repo.path}", changed_since: "${loop.repo.since}" }
        artifact: ${loop.repo.map}
        outputs: { summary: string }
        on_fail: abort
      - id: stamp
        type: builtin
        call: stamp_map
        with: { repo: "${loop.repo.name}", commit: "${loop.repo.commit}" }
        on_fail: abort
