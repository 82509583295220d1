scenarios:
  - name: a clean project needs no agent
    replies: { find: { outputs: { files: [] } } }
    expect: { path: [find] }
  - name: each file is fixed, and a retry is told what the linter said
    replies:
      find: [{ outputs: { files: [a.js, b.js] } }, { outputs: { files: [] } }]
      each[b.js]/fix: [{ checks: "2:7 'x' is never used" }, ok]
    expect:
      path: [find, each, find]
      inside: { "each[*]": [fix] }
      prompts: { "each[b.js]/fix": is never used }
  - name: after three rounds a person is asked
    replies: { find: { outputs: { files: [a.js] } } }
    expect: { waiting: each, steps: { each: { visits: 3 } } }
