inputs:
  topic:
    type: string
    default: tides
nodes:
  - id: draft
    instruction: Draft a page on ${inputs.topic}.
    outputs: [ready]
    retries: 0
    max_visits: 2
    routes:
      - when: ${steps.draft.outputs.ready}
        to: polish
      - to: draft
  - id: polish
    type: parallel
    on_branch_fail: ask
    branches:
      - id: words
        start: edit
        steps:
          - id: edit
            type: subworkflow
            workflow: edit.yaml
            inputs:
              topic: ${inputs.topic}
      - id: links
        start: check
        steps:
          - id: check
            type: script
            run: [check-links]
            on_fail: abort
outputs:
  title: ${steps.polish.branches.words.outputs.title}
  links: ${steps.polish.branches.links.outputs.count}
