# yaml-language-server: $schema=../schemas/scenario.schema.json
scenarios:
  - name: words alone fetch nothing
    replies: { wish: { outputs: { fetch: false } } }
    expect: { path: [wish, started] }
  - name: an issue or a base is fetched first
    replies: { wish: { outputs: { fetch: true, branch: change/12-dark } } }
    expect: { path: [wish, download, started], outputs: { branch: change/12-dark } }
