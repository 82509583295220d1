# yaml-language-server: $schema=../schemas/scenario.schema.json
replies:
  design: { outputs: { complete: true } }
  review: { outputs: { blocking: true, corrections: [{ scope: contract, text: Page the list }] } }
scenarios:
  - name: an unfinished design is not reviewed
    replies: { design: real }
    expect: { path: [design], outputs: { complete: false } }
  - name: a clean review raises no question
    replies: { review: { outputs: { blocking: false, corrections: [] } } }
    expect: { path: [design, changes, review] }
  - name: a blocking review must say what to correct
    replies: { review: { outputs: { blocking: true, corrections: [] } } }
    expect: { status: waiting, waiting: [review], prompts: { review: corrections is empty } }
  - name: its corrections reopen what they name
    replies: { findings: correct }
    expect: { steps: { correct: { outputs: { reopened: [openapi.yaml] } } } }
  - name: a person's own changes are triaged instead
    replies:
      findings: { option: revise, input: Cap the list }
      revise/triage: { outputs: { corrections: [{ scope: product, text: Cap it at 20 }] } }
    expect:
      prompts: { revise/triage: Cap the list }
      steps: { revise/record: { outputs: { reopened: [prd.md] } } }
  - name: findings can be waived
    replies: { findings: waive }
    expect: { path: [design, changes, review, findings], outputs: { choice: waive } }
  - name: or the feature rejected
    replies: { findings: reject }
    expect: { status: failed }
