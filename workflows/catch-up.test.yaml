# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { work: { repo_path: ., branch: change/test, base: abc }, commit: def, goal: Add a dark theme }
replies:
  merge_base: { outputs: { conflicts: "", commit: def } }
scenarios:
  - name: a clean merge needs no agent
    expect: { path: [merge_base], status: done }
  - name: a conflict is resolved, and the branch is looked at again
    replies: { merge_base: [{ outputs: { conflicts: origin/main conflicts in a.ts } }] }
    expect: { path: [merge_base, resolve, merge_base], prompts: { resolve: conflicts in a.ts } }
  - name: nothing goes on without the merge
    replies: { merge_base: { outputs: { conflicts: "", commit: "" } } }
    expect: { status: failed }
