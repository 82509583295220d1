# yaml-language-server: $schema=../schemas/scenario.schema.json
replies:
  "**/prd": ok
  "**/maps": ok
  hld: ok
  lld: ok
  "**/contract": ok
  "**/cases": ok
scenarios:
  - name: a large feature has every document, and its maps are written beside the PRD
    expect:
      path: [outline, groundwork, repos, hld, lld, http, derived]
      reached: ["**/prd", "**/maps", "**/contract", "**/cases"]
  - name: a later pass leaves the maps alone
    inputs: { pass: 2 }
    expect: { never: ["**/maps"] }
  - name: a small feature with no HTTP operation has a PRD, an LLD and test cases
    files: {
      "${run.dir}/design-outline.json": { json: { format: 1, small: true, hld: false, contract: false } },
    }
    expect: { never: ["**/maps", hld, "**/contract"], reached: ["**/prd", lld, "**/cases"] }
