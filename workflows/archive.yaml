# yaml-language-server: $schema=../schemas/workflow.schema.json
name: archive
description: Fold corrections into the final design, publish it, and keep what the feature taught.
inputs:
  repos: { type: list, description: The released branches and commits }
  choice: { description: "`pull_request` opens one in each repository" }
defaults: { model: sonnet }
outputs:
  approved: ${steps.design.outputs.approved}
  folder: ${steps.publish.outputs.folder}
  pull_requests: ${steps.pull_requests.outputs.results}
  note: ${steps.place_docs.outputs.note}
nodes:
  - id: copy
    type: builtin
    call: plan_fold
    next: fold

  - id: fold
    label: Fold in the corrections
    when: ${steps.copy.outputs.count}
    agent: planner
    skill: design-correction-fold
    instruction: Fold every correction into the copies of the documents that it names. Edit only the copies.
    inputs:
      corrections: ${run.dir}/corrections.md
      copies: ${steps.copy.outputs.folder}
    outputs: { applied: list }
    checks:
      - validate_fold: { applied: "${steps.fold.outputs.applied}" }
    next: design

  # A correction recorded since the release was approved has not been approved itself.
  - id: design
    type: builtin
    call: effective_design
    on_fail: abort
    routes:
      - { when: "${steps.design.outputs.approved} == false", to: end }
      - { to: seal }

  - id: seal
    type: builtin
    call: seal_fold
    with: { applied: "${steps.fold.outputs.applied}" }
    routes:
      - { when: "${inputs.choice} == pull_request", to: place_docs }
      - { to: publish }

  - id: publish
    type: builtin
    call: publish_design
    with: { to: "docs/features/${run.slug}", sha256: "${steps.seal.outputs.sha256}" }
    next: retrospect

  - id: place_docs
    type: builtin
    call: place_living_docs
    with: { repos: "${inputs.repos}" }
    next: retrospect

  - id: retrospect
    label: Retrospect
    type: subworkflow
    workflow: retrospect
    inputs: { of: "${inputs.slug}", repos: "${inputs.repos}", docs: "${steps.place_docs.outputs.folder}" }
    routes:
      - { when: "${inputs.choice} == pull_request", to: commit_docs }
      - { to: tidy }

  - id: commit_docs
    label: Commit the living docs
    type: builtin
    call: commit_living_docs
    with: { repos: "${inputs.repos}", work: "${steps.place_docs.outputs.work}" }
    next: pull_requests

  # The documents travel on the branches. Untracked copies here would stop the pull that brings them back.
  - id: pull_requests
    label: Pull requests
    type: map
    over: ${steps.commit_docs.outputs.repos}
    as: repo
    concurrency: 4
    steps:
      - id: pull_request
        type: subworkflow
        workflow: pull-request
        inputs:
          work:
            repo: ${loop.repo.name}
            repo_path: ${loop.repo.path}
            branch: ${loop.repo.branch}
            base: ${loop.repo.base}
          commit: ${loop.repo.commit}
          goal: >-
            Build ${run.dir}/final-design/lld/${loop.repo.name}.md. Criteria that the design gives to another
            repository are not this one's.
          criteria: ${run.dir}/criteria.md
          requests_at: approve_release=fix
          contract: ${steps.design.outputs.contract_to_check}
        on_fail: abort
    on_item_fail: ask
    on_fail: abort
    next: tidy

  - id: tidy
    type: builtin
    call: drop_worktrees
    on_fail: continue
