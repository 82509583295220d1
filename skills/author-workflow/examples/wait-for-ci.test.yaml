scenarios:
  - name: waiting is no failure
    replies: { ci: [{ exit: 8, times: 20 }, ok] }
    expect: { path: [push, ci] }
  - name: a failed check is fixed and pushed
    replies: { ci: [{ exit: 8 }, { exit: 1, stdout: "lint fail 12s" }, ok] }
    expect:
      path: [push, ci, fix, push, ci]
      prompts: { fix: lint fail }
  - name: checks that never finish end the run
    replies: { ci: { exit: 8 } }
    expect: { reason: still pending after 3600 s, never: fix }
