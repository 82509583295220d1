# yaml-language-server: $schema=../schemas/scenario.schema.json
replies:
  repos: { outputs: { has_remote: true } }
  plan: { outputs: { attention: true, can_advance: true, concerns: api is behind } }
  docs: { outputs: { stale_count: 0 } }
  decide: sync
scenarios:
  - name: a quiet workspace with no remote costs no turn
    replies: { repos: { outputs: { has_remote: false } }, plan: { outputs: { attention: false } } }
    expect: { path: [repos, plan, lock] }
  - name: syncing fast-forwards, then refreshes stale docs
    replies: { docs: { outputs: { stale_count: 1 } } }
    expect:
      path: [repos, fetch, plan, decide, apply, docs, refresh, stamp, lock]
      prompts: { decide: api is behind }
  - name: a refused sync is planned again
    replies: { apply: [{ fail: api changed }], refused: again }
    expect:
      path: [..., apply, refused, plan, decide, apply, docs, lock]
      prompts: { refused: api changed }
  - name: or ends the run
    replies: { apply: fail, refused: reject }
    expect: { status: failed, never: [lock] }
  - name: the checked-out commits are pinned as they are
    replies: { decide: current }
    expect: { path: [..., decide, lock] }
  - name: earlier pins can be kept
    replies: { decide: keep }
    expect: { path: [..., decide, lock], prompts: { lock: keep } }
  - name: stopping pins nothing
    replies: { decide: reject }
    expect: { status: failed, never: [lock] }
