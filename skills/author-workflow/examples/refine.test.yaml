inputs: { brief: A release note for people who upgrade }
scenarios:
  - name: a weak draft goes back with its weaknesses
    replies: { judge: [{ outputs: { score: 7.5, weaknesses: No example } }, { outputs: { score: 8 } }] }
    expect:
      path: [draft, judge, draft, judge]
      prompts: { draft: { visit: 2, contains: No example } }
      outputs: { score: 8 }
  - name: after four drafts a person decides
    replies:
      judge: { outputs: { score: 5 } }
      settle: [{ option: steer, input: Make it shorter }, accept]
    expect:
      steps: { draft: { visits: 5 } }
      prompts: { draft: { visit: 5, contains: Make it shorter } }
