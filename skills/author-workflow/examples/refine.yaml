name: refine
description: Redrafts a text until a second agent scores it well enough, and asks a person if it never does.
inputs:
  brief: { required: true, description: What the text is to say and to whom }
  bar: { type: number, default: 8, description: The score out of 10 that is good enough }
outputs:
  text: ${run.dir}/text.md
  score: ${steps.judge.outputs.score}
nodes:
  - id: draft
    instruction: Write the text that the brief asks for. If there is a draft already, improve it.
    inputs:
      brief: ${inputs.brief}
      weaknesses: ${steps.judge.outputs.weaknesses}
    artifact: ${run.dir}/text.md
    max_visits: 4
    on_exhausted: settle
    next: judge
  - id: judge
    instruction: Score ${run.dir}/text.md from 0 to 10 against the brief, and name its weaknesses. Change nothing.
    inputs: { brief: "${inputs.brief}" }
    model: sonnet
    outputs: { score: number, weaknesses: string }
    routes:
      - { when: "${steps.judge.outputs.score} >= ${inputs.bar}", to: end }
      - { to: draft }
  - id: settle
    type: gate
    prompt: The draft scores ${steps.judge.outputs.score}, and the bar is ${inputs.bar}. Take it as it is?
    show: ${run.dir}/text.md
    options:
      - { id: accept, label: Take it, to: end }
      - { id: steer, label: Say what to change, to: draft, input: feedback }
