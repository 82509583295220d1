name: upgrade-dependency
description: Upgrades one npm package, repairs what that breaks, and commits once a person agrees.
inputs:
  package: { required: true, description: The package's name }
  version: { default: latest }
nodes:
  # The commit takes every change, new files too, so none of the user's own may be lying about.
  - id: clean
    type: script
    run: [sh, -c, "! git status --porcelain -- . ':!.maestro' | grep ."]
    next: baseline
  # A failure here is not the upgrade's, so it goes to a person and not to an agent.
  - { id: baseline, type: script, run: [npm, test], next: upgrade }
  - id: upgrade
    type: script
    run: [npm, install, --, "${inputs.package}@${inputs.version}"]
    next: test
  - { id: test, type: script, run: [npm, test], on_fail: repair, next: approve }
  - id: repair
    instruction: >-
      ${inputs.package} has been upgraded to ${inputs.version}. Read its release notes, and change this
      project to suit it. Do not downgrade it, and do not weaken a test.
    model: sonnet
    max_visits: 3
    next: test
  - id: approve
    type: gate
    prompt: The tests pass with ${inputs.package}@${inputs.version}. Commit the upgrade and its repairs?
    show: package.json
    options:
      - { id: commit, label: Commit, to: commit }
      - { id: revise, label: Change something, to: repair, input: feedback }
      - { id: leave, label: Leave it uncommitted, to: end }
  - id: commit
    type: script
    run:
      - sh
      - -c
      - git add --all -- . ':!.maestro' && git commit --message "Upgrade ${inputs.package} to ${inputs.version}"
