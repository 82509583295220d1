name: demo
description: Write a function until its test passes, then ask before committing it.
nodes:
  - id: implement
    instruction: Make slugify in slugify.ts pass slugify_test.ts. ${steps.approve.outputs.feedback}
    inputs:
      last_test_log: ${steps.test.outputs.log}
    artifact: slugify.ts
    outputs: { summary: string }
    max_visits: 3
    next: test
  - id: test
    type: script
    run: [deno, test, --no-config, --no-check, slugify_test.ts]
    confirm: direct
    on_fail: implement
    next: approve
  - id: approve
    type: gate
    prompt: "The test passes. Commit this? ${steps.implement.outputs.summary}"
    show: slugify.ts
    options:
      - { id: commit, label: Commit it, to: commit }
      - { id: stop, label: Stop here, to: abort }
      - { id: revise, label: Ask for a change, to: implement, input: feedback }
  - id: commit
    type: script
    run:
      - sh
      - -c
      - git add slugify.ts && git commit -m ${steps.implement.outputs.summary}
outputs:
  laps: ${steps.implement.visits}
