name: wait-for-ci
description: Pushes this branch, waits for the checks of its GitHub pull request, and has failures fixed.
nodes:
  - { id: push, type: script, run: [git, push], next: ci }
  - id: ci
    type: script
    # gh exits with 8 while checks are pending. Just after a push it may find none yet, which is pending too.
    run:
      - sh
      - -c
      - >-
          said=$(gh pr checks 2>&1); code=$?; echo "$said";
          case $said in "no checks reported"*) exit 8;; esac; exit $code
    poll: { every: 30, pending: [8] }
    timeout: 3600
    on_fail: continue
    routes:
      - { when: "${steps.ci.outputs.exit_code} == 0", to: end }
      - { when: "${steps.ci.outputs.exit_code} == 1", to: fix }
      - { to: abort }
  - id: fix
    instruction: Find out why the checks failed (`gh run view --log-failed`), fix the cause, and commit.
    model: sonnet
    max_visits: 3
    next: push
