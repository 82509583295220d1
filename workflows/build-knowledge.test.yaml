# yaml-language-server: $schema=../schemas/scenario.schema.json
replies: { maps: ok }
scenarios:
  - name: a malformed lesson goes back to its writer, and a sound one is known at once
    replies:
      write:
        - files: { .maestro/memory/incoming/test.json: { json: { lessons: [{ text: Page lists }] } } }
        - files:
            .maestro/memory/incoming/test.json:
              json: { lessons: [{ domain: design, key: paging, text: Page lists, authoritative: true }] }
    expect:
      path: [maps, survey, write, consolidate, write, consolidate, stamp]
      prompts: { write: needs a domain }
      files: { .maestro/memory/knowledge/design.md: Page lists }
