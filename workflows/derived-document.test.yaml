# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs:
  title: the API contract
  skill: api-contract
  path: .maestro/runs/test/openapi.yaml
  sources: {}
replies: { record: ok }
scenarios:
  - name: it is written without a gate
    expect: { path: [open, write, record] }
  - name: a current one is passed over
    replies: { open: { outputs: { state: current } } }
    expect: { path: [open] }
  - name: unless there is feedback
    inputs: { feedback: Use cursors }
    replies: { open: { outputs: { state: current } } }
    expect: { prompts: { write: Use cursors } }
  - name: one that was edited by hand is taken as it is
    replies: { open: { outputs: { state: unreviewed, edited: true } } }
    expect: { path: [open, record] }
  - name: the writer's question is put to a person
    replies:
      write: { outputs: { needs_clarification: true, clarification: Which status? } }
      clarify: [{ option: answer, input: Use 409 }, assume]
    expect:
      path: [open, write, clarify, write, clarify, record]
      prompts: { clarify: Which status?, write: Use 409 }
  - name: who may stop there
    replies: { write: { outputs: { needs_clarification: true } }, clarify: reject }
    expect: { status: failed, never: [record] }
  - name: one that cannot be recorded is written again
    replies: { record: [fail] }
    expect: { path: [open, write, record, open, write, record] }
