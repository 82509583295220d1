# yaml-language-server: $schema=../schemas/scenario.schema.json
replies: { prd: ok, maps: ok, hld: ok, lld: ok, contract: ok, cases: ok }
scenarios:
  - name: each document follows those that it is written from
    expect: { path: [prd, maps, repos, hld, lld, contract, cases] }
  - name: a later pass leaves the maps alone
    inputs: { pass: 2 }
    expect: { never: [maps] }
