# yaml-language-server: $schema=../schemas/workflow.schema.json
name: design-maps
description: Offer to refresh each codebase map that is missing or stale.
defaults: { model: sonnet }
nodes:
  - id: plan
    type: builtin
    call: plan_maps
    routes:
      - { when: "${steps.plan.outputs.stale_count}", to: decide }
      - { to: end }

  - id: decide
    label: Refresh the maps?
    type: gate
    prompt: "These codebase maps are missing or stale: ${steps.plan.outputs.maps}. Write them now?"
    options:
      - { id: resync, label: Write the maps, to: refresh }
      - { id: proceed, label: Go on without, to: end }
      - { id: reject, label: Stop, to: abort }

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
        instruction: Map this repository. Given `changed_since`, update its map for what changed after that commit.
        inputs: { repository: "${loop.repo.path}", changed_since: "${loop.repo.since}" }
        artifact: ${loop.repo.map}
        outputs: { summary: string }
        on_fail: abort
      - id: stamp
        type: builtin
        call: stamp_map
        with: { repo: "${loop.repo.name}", commit: "${loop.repo.commit}" }
        on_fail: abort
