# yaml-language-server: $schema=../schemas/scenario.schema.json
replies: { seal: ok, publish: ok, retrospect: ok }
scenarios:
  - name: with no corrections, no worker folds
    expect: { path: [copy, seal, publish, tidy, retrospect], prompts: { publish: docs/features/test } }
  - name: corrections are folded in before anything is published
    replies: { copy: { outputs: { count: 1 } }, fold: { checks: pass } }
    expect: { path: [copy, fold, seal, publish, tidy, retrospect] }
