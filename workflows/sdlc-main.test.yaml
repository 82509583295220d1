# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs: { feature: Saved searches }
replies:
  start: ok
  sync: ok
  intake: ok
  design: ok
  review: { outputs: { complete: true, choice: "" } }
  approve_design: approve
  delivery: { outputs: { ready: true, summary: "root: UNVERIFIED" } }
  approve_release: approve
  release: { outputs: { deferred_count: 0 } }
  archive: { outputs: { approved: true } }
scenarios:
  - name: the stages run in order, between two approvals
    expect:
      path: [start, sync, intake, design, review, approve_design, delivery, approve_release, release, archive]
      prompts: { approve_release: "root: UNVERIFIED" }
  - name: an unfinished or corrected design does not reach its gate
    replies:
      review: [{ outputs: { complete: false } }, { outputs: { complete: true, choice: correct } }]
    expect: { path: [..., design, review, design, review, design, review, approve_design, ...] }
  - name: feedback on the design reopens it
    replies:
      approve_design: [{ option: revise, input: Searches expire }]
      revise_design/triage: { outputs: { corrections: [{ scope: product, text: Add expiry }] } }
    expect:
      reached: [revise_design/record]
      prompts: { revise_design/triage: Searches expire }
      steps: { approve_design: { visits: 2 } }
  - name: a design that changed during delivery is approved again
    replies: { delivery: [{ outputs: { ready: false } }] }
    expect: { path: [..., delivery, design, review, approve_design, delivery, approve_release, ...] }
  - name: changes to the code go back to delivery alone
    replies: { approve_release: [{ option: fix, input: Rename the flag }] }
    expect: { path: [..., approve_release, delivery, approve_release, release, archive] }
  - name: changes to the design need both approvals again
    replies:
      approve_release: [{ option: redesign, input: Searches expire }]
      redesign: ok
    expect: { path: [..., redesign, design, review, approve_design, delivery, approve_release, ...] }
  - name: a branch that moved after the approval is not archived
    replies: { release: [fail] }
    expect: { path: [..., release, delivery, approve_release, release, archive] }
  - name: nor is a design that was corrected after it
    replies: { archive: [{ outputs: { approved: false } }] }
    expect: {
      path: [..., archive, design, review, approve_design, delivery, approve_release, release, archive],
    }
  - name: deferred repositories can be built next, or left
    replies:
      release: { outputs: { deferred_count: 1, deferred: web } }
      deferred: [more, finish]
    expect:
      path: [..., deferred, delivery, approve_release, release, deferred, archive]
      outputs: { deferred: web }
  - name: a rejected design is never built
    replies: { approve_design: reject }
    expect: { status: failed, never: [delivery] }
  - name: a rejected release is never archived
    replies: { approve_release: reject }
    expect: { status: failed, never: [archive] }
  - name: nor is one that is rejected for what it lacks
    replies: { release: { outputs: { deferred_count: 1 } }, deferred: reject }
    expect: { status: failed, never: [archive] }
  - name: pull requests are an approval too
    replies: { approve_release: pull_request }
    expect: { path: [..., approve_release, release, archive] }
