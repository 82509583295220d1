# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: {
  work: { repo: root, repo_path: ., branch: change/test, base: abc },
  commit: one,
  goal: Add a dark theme,
}
replies:
  reopen: { outputs: { commit: one } }
  update: { outputs: { pushed: false, changed: false } }
  recheck: { outputs: { verdict: verified, commit: two } }
  push: { outputs: { pull_request: "https://example.com/pulls/1", commit: one, note: "" } }
  ci: { outputs: { state: passed, summary: CI passed } }
scenarios:
  - name: an accepted commit is pushed, and nobody is asked or dispatched
    expect:
      path: [reopen, update, push, ci, put_away]
      outputs: { pull_request: "https://example.com/pulls/1", outcome: CI passed }
  - name: with no forge there is no CI to wait for
    replies: { push: { outputs: { pull_request: "", note: Open it by hand } } }
    expect: { path: [reopen, update, push, put_away], outputs: { outcome: Open it by hand } }
  - name: a merged base is verified before the push
    replies: { update: { outputs: { pushed: false, changed: true } } }
    expect: { path: [reopen, update, recheck, push, ci, put_away] }
  - name: a commit that was added at the gate needs a decision of its own
    replies:
      reopen: { outputs: { commit: two } }
      update: { outputs: { pushed: false, changed: true } }
      push_anyway: [{ option: revise, input: Drop the log line }, push]
    expect: { path: [..., recheck, push_anyway, mend, update, recheck, push_anyway, push, ...] }
  - name: so does one that is not verified
    replies:
      update: { outputs: { pushed: false, changed: true } }
      recheck: { outputs: { verdict: failing } }
      push_anyway: stop
    expect: { status: failed, never: [push] }
  - name: a failing job is fixed, verified and pushed
    replies:
      update: [{ outputs: { pushed: false, changed: false } }, { outputs: { pushed: false, changed: true } }]
      ci: [{ outputs: { state: pending } }, { outputs: { state: failed, failures: failures.md } }]
    expect:
      path: [..., push, ci, ci, mend, update, recheck, push, ci, put_away]
      prompts: { mend: failures.md }
  - name: a person decides when the fixer changes nothing
    replies:
      update: { outputs: { pushed: true, changed: false } }
      ci: { outputs: { state: failed, summary: CI FAILED } }
      red_ci: [{ option: retry, input: Pin the version }, wait, leave]
    expect: { prompts: { mend: Pin the version }, outputs: { outcome: CI FAILED } }
  - name: replies follow the push
    inputs: { replies: true }
    expect: { path: [reopen, update, push, reply, ci, put_away] }
  - name: or after three fixes
    replies:
      update: { outputs: { pushed: false, changed: true } }
      ci: { outputs: { state: failed } }
      red_ci: leave
    expect: { path: [..., ci, red_ci, put_away], steps: { mend: { visits: 3 } } }
  - name: the run says so when CI outlasts its wait
    replies: { ci: { outputs: { state: pending, summary: CI has not finished } } }
    expect: { status: done, outputs: { outcome: CI has not finished } }
