# yaml-language-server: $schema=../schemas/scenario.schema.json
replies:
  confirm: run
  manifest: { outputs: { count: 1 } }
  merge: {
    outputs: {
      conflicts: "",
      retest: [
        {
          name: api,
          path: api,
          commit: abc,
          commands: { test: make test, contract: make pact },
          to_project: ..,
        },
      ],
    },
  }
scenarios:
  - name: the merge is tested, and then the cases are run
    expect:
      path: [manifest, merge, suites, automate, seal, confirm, seal, acceptance, judge]
      prompts: { suites/test: make test, suites/contract: make pact }
  - name: the command can be confirmed for good
    replies: { confirm: always }
    expect: { path: [..., confirm, store, seal, acceptance, judge] }
  - name: and then nobody is asked
    config: { commands: { root: { acceptance: make e2e } } }
    expect: { path: [..., automate, seal, acceptance, judge], prompts: { acceptance: make e2e } }
  - name: feedback on the tests reaches their writer
    replies: { confirm: [{ option: revise, input: Cover guests }] }
    expect:
      path: [..., confirm, automate, seal, confirm, seal, acceptance, judge]
      prompts: { automate: Cover guests }
  - name: tests that nobody confirmed are not run
    replies: { confirm: skip }
    expect: { path: [..., confirm, judge], never: [acceptance] }
  - name: with nothing built there is nothing to merge
    replies: { manifest: { outputs: { count: 0 } } }
    expect: { path: [manifest] }
  - name: a merge that fails its tests gets no further
    replies: { suites/test: { exit: 1 } }
    expect: { path: [manifest, merge, suites, judge] }
  - name: the script's exit code decides, whatever the agent says
    replies: { automate: { outputs: { summary: All passed } }, acceptance: { exit: 1 } }
    expect: { prompts: { judge: failed } }
  - name: a round in which the code was changed is run again
    replies: { judge: [{ fail: The code was changed }] }
    expect: { path: [..., judge, manifest, merge, ...], prompts: { automate: The code was changed } }
  - name: a conflict can be looked at again, or sent to be resolved
    replies: { merge: { outputs: { conflicts: api conflicts } }, conflict: [again, resolve] }
    expect: { path: [manifest, merge, conflict, merge, conflict, judge] }
  - name: with guidance
    replies: {
      merge: { outputs: { conflicts: api conflicts } },
      conflict: { option: guide, input: Keep both },
    }
    expect: { outputs: { guidance: Keep both } }
  - name: or end the feature
    replies: { merge: { outputs: { conflicts: api conflicts } }, conflict: reject }
    expect: { status: failed }
