# yaml-language-server: $schema=../schemas/scenario.schema.json
replies:
  sync: ok
  design: { outputs: { approved: true, large: true } }
  due: { outputs: { ask: false } }
  build/repo: ok
  qa: { outputs: { built: 1, passed: true } }
  facts: { outputs: { design_approved: true } }
scenarios:
  - name: a batch is built, tested and written up
    expect: { path: [sync, design, due, batch, build, qa, facts, pack], outputs: { ready: true } }
  - name: a small feature needs no review pack
    replies: { design: { outputs: { approved: true, large: false } } }
    expect: { never: [pack], outputs: { ready: true } }
  - name: nothing is built from a design that nobody approved
    replies: { design: real }
    expect: { path: [sync, design] }
  - name: nor released from one that changed meanwhile
    replies: { facts: { outputs: { design_approved: false } } }
    expect: { never: [pack], outputs: { ready: false } }
  - name: feedback sends the code back
    inputs: { feedback: Rename the flag }
    replies:
      qa: real
      qa/manifest: { outputs: { count: 1 } }
      qa/confirm: run
      qa/judge: { outputs: { passed: true } }
    expect: { prompts: { due: Rename the flag, qa/automate: Rename the flag } }
  - name: a bad pick is asked again
    replies:
      due: { outputs: { ask: true } }
      scope: [{ option: pick, input: wbe }, all]
      batch: [{ fail: No such repository }]
    expect:
      path: [..., scope, batch, scope, batch, build, ...]
      prompts: { batch: wbe, scope: No such repository }
  - name: with nothing built, the question comes back
    replies: { due: { outputs: { ask: true } }, scope: [none, reject], qa: { outputs: { built: 0 } } }
    expect: { status: failed, path: [..., scope, qa, scope] }
  - name: failed QA is reworked three times, and then a person is asked
    replies:
      qa: { outputs: { built: 1, passed: false, evidence: TC-02 fails } }
      stuck: [{ option: retry, input: Check the clock }, accept]
    expect:
      steps: { build: { visits: 5 } }
      prompts: { rework: [TC-02 fails, Check the clock] }
      reached: [pack]
  - name: who may reject the feature
    replies: { qa: { outputs: { built: 1, passed: false } }, stuck: reject }
    expect: { status: failed, never: [pack] }
