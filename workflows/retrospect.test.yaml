# yaml-language-server: $schema=../schemas/scenario.schema.json
scenarios:
  - name: a malformed lesson goes back to its writer, and one run's word is not yet knowledge
    replies:
      learn:
        - files: { .maestro/memory/incoming/test.json: { json: { lessons: [{ text: Page lists }] } } }
        - files:
            .maestro/memory/incoming/test.json:
              json: { lessons: [{ domain: design, key: paging, text: Page lists, authoritative: true }] }
    expect:
      path: [learn, consolidate, learn, consolidate, stamp]
      prompts: { learn: needs a domain }
      outputs: { promoted: 0 }
