# yaml-language-server: $schema=../schemas/scenario.schema.json
inputs:
  kind: prd
  title: the PRD
  document: .maestro/runs/test/prd
  sources: {}
replies:
  queue: { outputs: { state: clear } }
  approve: approve
  record: { outputs: { current: true } }
scenarios:
  - name: questions are asked until none is left, and the document is written once
    replies: { queue: [{ outputs: { state: ask } }], interview: { raise: [Guests too] } }
    expect: {
      path: [
        open,
        questions,
        queue,
        interview,
        answers,
        questions,
        queue,
        write,
        tidy,
        reversals,
        changes,
        approve,
        record,
      ],
    }
  - name: a round that takes every proposal needs no follow-up
    replies: { queue: [{ outputs: { state: ask } }], answers: real }
    expect: {
      path: [open, questions, queue, interview, answers, write, tidy, reversals, changes, approve, record],
    }
  - name: unless questions were held back
    replies: {
      questions: { outputs: { held_back: true } },
      queue: [{ outputs: { state: ask } }],
      answers: real,
    }
    expect: { path: [..., interview, answers, questions, ...] }
  - name: or a direction is required and none was confirmed
    inputs: { require_direction: true }
    replies: { queue: [{ outputs: { state: ask } }], answers: real }
    expect: { path: [..., interview, answers, questions, ...] }
  - name: feedback goes to the writer
    replies: { approve: [{ option: revise, input: Leave out sharing }] }
    expect:
      path: [..., approve, request, write, tidy, reversals, changes, approve, record]
      prompts: { write: Leave out sharing }
  - name: a rethink reopens the questions
    replies: { approve: [{ option: rethink, input: Teams need it too }] }
    expect:
      path: [..., approve, request, questions, queue, write, tidy, reversals, changes, approve, record]
      prompts: { questions: Teams need it too, write: Teams need it too }
  - name: so does a gap that the writer finds
    replies: { write: [{ outputs: { needs_clarification: true, clarification: How many? } }] }
    expect:
      path: [..., write, tidy, reversals, questions, queue, write, tidy, reversals, changes, approve, record]
      prompts: { questions: How many? }
  - name: an invalid document never reaches its gate
    replies: { write: { artifact: Just a note. } }
    expect:
      status: waiting
      waiting: [write]
      never: [approve]
      prompts: { write: "prd.md:1:" }
  - name: an outdated document is revised without an interview
    replies: { open: { outputs: { state: outdated, changes: Add expiry } } }
    expect: { path: [open, write, tidy, reversals, changes, approve, record], prompts: { write: Add expiry } }
  - name: one that was edited only needs approval
    replies: { open: { outputs: { state: unreviewed } } }
    expect: { path: [open, changes, approve, record] }
  - name: a small feature's is written with no interview and no gate
    inputs: { interview: false, own_gate: false }
    expect: { path: [open, write, tidy, reversals, record] }
  - name: an imported one waits for the approval of the design
    replies: { open: { outputs: { state: unreviewed, imported: true } } }
    expect: { path: [open, record] }
  - name: and is asked about only for what it lacks
    replies: { open: { outputs: { state: outdated, imported: true, changes: It has no criteria } } }
    expect: { path: [open, questions, queue, write, ...], prompts: { questions: It has no criteria } }
  - name: a current one is passed over
    replies: { open: { outputs: { state: current } } }
    expect: { path: [open] }
  - name: one that broke, or whose sources moved, is taken up again
    replies:
      open: { outputs: { state: outdated } }
      record: [fail, { outputs: { current: false } }]
    expect: { steps: { approve: { visits: 3 } } }
  - name: rejecting records nothing
    replies: { approve: reject }
    expect: { status: failed, never: [record] }
