# yaml-language-server: $schema=../schemas/workflow.schema.json
name: workspace-sync
description: Fetch every repository, ask about any that needs attention, and pin the commits to work from.
defaults: { model: sonnet }
nodes:
  - id: repos
    type: builtin
    call: list_repos
    next: fetch

  - id: fetch
    label: Fetch
    type: builtin
    when: ${steps.repos.outputs.has_remote}
    call: fetch_workspace
    next: plan

  - id: plan
    type: builtin
    call: plan_sync
    with: { unreachable: "${steps.fetch.outputs.unreachable}" }
    routes:
      - { when: "${steps.plan.outputs.attention}", to: decide }
      - { to: lock }

  - id: decide
    label: Choose the commits
    type: gate
    prompt: |-
      Which commits should this feature work from? A design is reviewed again if its commits move.
      ${steps.plan.outputs.concerns}
    options:
      - { id: sync, label: Fast-forward what is clean and refresh the docs, to: apply }
      - { id: current, label: Those checked out now, to: lock }
      - { id: keep, label: "Those already pinned, if any", to: lock }
      - { id: reject, label: Stop, to: abort }

  - id: apply
    label: Fast-forward
    type: builtin
    when: ${steps.plan.outputs.can_advance}
    call: apply_sync
    with: { sha256: "${steps.plan.outputs.sha256}" }
    on_fail: refused
    next: docs

  - id: refused
    type: gate
    prompt: "The sync did not finish: ${steps.apply.reason}"
    options:
      - { id: again, label: Look again, to: plan }
      - { id: reject, label: Stop, to: abort }

  - id: docs
    type: builtin
    call: plan_knowledge
    routes:
      - { when: "${steps.docs.outputs.stale_count}", to: refresh }
      - { to: lock }

  - id: refresh
    label: Refresh the living docs
    skill: build-knowledge
    instruction: >-
      Bring the living docs in docs/ up to date with what changed in each of these repositories between
      `since` and `commit`. Write no lessons.
    inputs: { repos: "${steps.docs.outputs.stale}" }
    artifact: docs/architecture.md
    outputs: { summary: string }
    next: stamp

  - id: stamp
    type: builtin
    when: ${steps.refresh.status} == done
    call: record_knowledge
    with: { repos: "${steps.docs.outputs.stale}" }
    next: lock

  - id: lock
    type: builtin
    call: lock_workspace
    with: { choice: "${steps.decide.outputs.choice}", unreachable: "${steps.fetch.outputs.unreachable}" }
