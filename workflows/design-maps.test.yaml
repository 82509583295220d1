# yaml-language-server: $schema=../schemas/scenario.schema.json
replies:
  plan:
    outputs:
      stale_count: 1
      stale: [
        { name: api, path: codebase/api, map: codebase/api/docs/codebase-map.md, commit: def, since: abc },
      ]
scenarios:
  - name: current maps are left alone
    replies: { plan: { outputs: { stale_count: 0 } } }
    expect: { path: [plan] }
  - name: a stale map is updated and stamped
    expect: { prompts: { refresh/write: "changed_since: abc", refresh/stamp: def } }
