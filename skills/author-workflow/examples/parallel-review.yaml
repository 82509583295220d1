name: parallel-review
description: Reviews a branch from three sides at once, and asks a person only about what blocks it.
inputs:
  base: { default: main, description: The branch that the change will join }
outputs:
  report: ${run.dir}/review.md
  blocking: ${steps.merge.outputs.blocking}
nodes:
  - id: reviews
    type: map
    over: [correctness, security, tests]
    as: side
    next: merge
    steps:
      - id: review
        instruction: >-
          Review `git diff ${inputs.base}...HEAD` for ${loop.side} alone. Give each finding with its file and
          line. Change nothing.
        model: sonnet
        outputs: { findings: list }
  - id: merge
    instruction: >-
      Check each finding against the code, drop the repeats and the wrong ones, and write up the rest, worst
      first. Report those that must be fixed before a merge as blocking.
    inputs: { reviews: "${steps.reviews.outputs.results}" }
    artifact: ${run.dir}/review.md
    outputs: { blocking: list }
    next: decide
  - id: decide
    type: gate
    when: ${steps.merge.outputs.blocking.length} > 0
    next: end
    prompt: The review has ${steps.merge.outputs.blocking.length} blocking findings. Have them fixed?
    show: ${run.dir}/review.md
    options:
      - { id: fix, label: Fix them and review again, to: fix }
      - { id: leave, label: Leave them to me, to: end }
  - id: fix
    instruction: Fix the blocking findings in ${run.dir}/review.md, and commit.
    model: sonnet
    next: reviews
