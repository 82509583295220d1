inputs: { package: zod }
scenarios:
  - name: a clean upgrade needs no agent
    replies: { approve: commit }
    expect:
      path: [clean, baseline, upgrade, test, approve, commit]
      prompts: { upgrade: zod@latest }
  - name: the repair is told what broke
    replies:
      test: [{ exit: 1, stdout: "TypeError: z.record is not a function" }]
      approve: leave
    expect:
      path: [clean, baseline, upgrade, test, repair, test, approve]
      prompts: { repair: z.record is not a function }
  - name: feedback is acted on, and tested again
    replies: { approve: [{ option: revise, input: Drop the shim }, commit] }
    expect:
      path: ["...", approve, repair, test, approve, commit]
      prompts: { repair: Drop the shim }
  - name: a project that was already broken is not upgraded
    replies: { baseline: fail }
    expect: { waiting: baseline }
  - name: uncommitted work is not swept into the commit
    replies: { clean: fail }
    expect: { waiting: clean }
