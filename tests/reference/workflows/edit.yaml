inputs:
  topic:
    type: string
    required: true
nodes:
  - id: retitle
    instruction: Find a title for ${inputs.topic}.
    outputs: [title]
    next: approve
  - id: approve
    type: gate
    prompt: Keep "${steps.retitle.outputs.title}"?
    options:
      - { id: keep, label: Keep, to: end }
      - { id: redo, label: Redo, to: retitle, input: why }
outputs:
  title: ${inputs.topic} - ${steps.retitle.outputs.title}
