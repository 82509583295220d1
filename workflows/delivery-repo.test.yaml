# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs:
  repo: { name: api, path: codebase/api, branch: feature/x-api, base: abc, design: d1, rework: "" }
replies:
  commands: ok
  tasks: ok
  risk: { outputs: { needs_human_gate: false } }
  verify: { outputs: { verdict: verified } }
scenarios:
  - name: it is planned, built, checked and recorded
    expect: { path: [branch, commands, tasks, risk, implement, verify, record] }
  - name: a small feature is built straight from its LLD, against the criteria
    inputs: { plan_tasks: false }
    expect: { path: [branch, commands, implement, verify, record], prompts: { implement: criteria.md } }
  - name: risky tasks wait for a person
    replies:
      risk: { outputs: { needs_human_gate: true } }
      approve_tasks: [{ option: revise, input: Keep the old column }, approve]
    expect: {
      path: [
        ...,
        earlier,
        changes,
        approve_tasks,
        tasks,
        risk,
        earlier,
        changes,
        approve_tasks,
        implement,
        ...,
      ],
    }
  - name: who may defer the repository
    replies: { risk: { outputs: { needs_human_gate: true } }, approve_tasks: defer }
    expect: { never: [implement] }
  - name: rework reaches the implementer, with no second approval of the plan
    inputs:
      repo: {
        name: api,
        path: codebase/api,
        branch: feature/x-api,
        base: abc,
        design: d1,
        rework: TC-02 fails,
      }
    replies: { risk: { outputs: { needs_human_gate: true } }, earlier: { outputs: { approved: true } } }
    expect: { never: [approve_tasks], prompts: { implement: TC-02 fails } }
  - name: guidance reaches the implementer, and an accepted failure is recorded as one
    replies:
      verify: { outputs: { verdict: failing } }
      stuck: [{ option: retry, input: Check the clock }, accept]
    expect: { prompts: { implement: Check the clock, record: failing } }
  - name: a blocked repository can be deferred
    replies: { verify: { outputs: { verdict: blocked } }, stuck: defer }
    expect: { prompts: { record: defer } }
  - name: a branch that moved is checked again
    replies: { record: [fail] }
    expect: { path: [..., record, verify, record] }
