# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { of: test }
scenarios:
  - name: a run that does not exist is not looked back on
    inputs: { of: misspelt }
    expect: { status: failed, reason: no run "misspelt", never: [learn] }
  - name: a malformed lesson goes back to its writer, and one run's word is not yet knowledge
    replies:
      find: ok
      learn:
        - files: { .maestro/memory/incoming/test.json: { json: { lessons: [{ text: Page lists }] } } }
        - files:
            .maestro/memory/incoming/test.json:
              json: { lessons: [{ domain: design, key: paging, text: Page lists, authoritative: true }] }
    expect:
      path: [find, learn, consolidate, learn, consolidate, stamp]
      prompts: { learn: needs a domain }
      outputs: { promoted: 0 }
