# yaml-language-server: $schema=../schemas/scenario.schema.json
files:
  "${run.dir}/hld.md": Only the api and the web client change.
  codebase/api/.git/HEAD: main
  codebase/mobile/.git/HEAD: main
  codebase/web/.git/HEAD: main
replies: { only: ok, repos/lld: ok }
scenarios:
  - name: the repositories that the design mentions get a run each
    replies: { scope: suggested }
    expect:
      prompts: { scope: "mentions api, web." }
      steps: { repos: { outputs: { count: 2 } } }
  - name: or all of them
    replies: { scope: all }
    expect: { steps: { repos: { outputs: { count: 3 } } } }
  - name: a misspelt name is asked again, and one repository needs no child run
    replies: { scope: [{ option: pick, input: mobil }, { option: pick, input: Mobile }] }
    expect:
      path: [list, scope, select, scope, select, only]
      prompts: { scope: 'did you mean "mobile"?' }
  - name: a selection stands while the design does
    replies: { list: { outputs: { ask: false } } }
    expect: { never: [scope] }
  - name: a rejected design brings the question back
    replies: { scope: [suggested, reject], "repos[1]/lld": fail }
    expect: { status: failed, path: [list, scope, select, repos, scope] }
