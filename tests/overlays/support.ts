// A small workflow with a guarantee and scenarios, as a stock one has.
export const SHIP_FILE = ".maestro/workflows/ship.yaml";

export const SHIP = `name: ship
guarantees: [{ gate: approve, before: publish }]
nodes:
  - { id: write, instruction: Write., next: contract }
  - { id: contract, type: script, run: [make, pact], on_fail: write, next: review }
  - { id: review, instruction: "Review. The contract is \${steps.contract.status}.", next: approve }
  - id: approve
    type: gate
    prompt: Publish?
    options:
      - { id: go, label: Publish, to: publish }
      - { id: redo, label: Revise, to: write }
  - { id: publish, instruction: Publish. }
`;

export const SHIP_SCENARIOS = `replies: { approve: go }
scenarios:
  - name: straight through
    expect: { path: [write, contract, review, approve, publish] }
  - name: a broken contract goes back
    replies: { contract: [{ exit: 1 }] }
    expect: { path: [write, contract, write, ..., publish] }
  - name: nothing is made up
    unanswered: wait
    replies: { write: ok }
    order: [write]
    expect: { status: waiting, never: publish }
`;

export const STOCK = { [SHIP_FILE]: SHIP, ".maestro/workflows/ship.test.yaml": SHIP_SCENARIOS };

export const SECURITY_FILE = ".maestro/overlays/security.yaml";

export const SECURITY = `extends: ship
inputs:
  ticket: { required: true }
edits:
  - before: write
    insert: { id: triage, instruction: "Read \${inputs.ticket}." }
  - after: review
    insert:
      - id: security
        instruction: Review for security.
        outputs: { verdict: [unsure, safe] }
        routes: [{ when: "\${steps.security.outputs.verdict} == unsure", to: waive }, { to: approve }]
      - id: waive
        type: gate
        prompt: Accept the risk?
        options: [{ id: stop, label: Stop, to: abort }, { id: accept, label: Accept }]
`;
