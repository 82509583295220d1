# yaml-language-server: $schema=../schemas/scenario.schema.json
replies:
  start: ok
  plan: { artifact: "## Acceptance criteria\n\n- AC-01: A member keeps 20 searches.\n" }
  approve_plan: approve
  build: { outputs: { branch: feature/test, verdict: verified } }
scenarios:
  - name: one plan, one approval, then the build
    inputs: { feature: Saved searches }
    expect:
      path: [start, open, plan, criteria, changes, approve_plan, approved, build]
      outputs: { verdict: verified }
      files: { "${run.dir}/criteria.md": "AC-01: A member keeps 20 searches." }
  - name: a spec is the plan, and no planner runs
    inputs: { spec: .kiro/specs/search }
    files: { .kiro/specs/search/requirements.md: "#### Acceptance Criteria\n\n1. It saves.\n2. It lists.\n" }
    expect: { never: [plan], prompts: { approve_plan: 2 acceptance criteria } }
  - name: words that come with a spec are approved with it
    inputs: { spec: docs/search.rst, feature: Only the saving }
    files: { docs/search.rst: "Acceptance criteria:\n\n- It saves.\n" }
    expect: { never: [plan], files: { "${run.dir}/plan.md": "> Only the saving" } }
  - name: a spec with no criteria is completed
    inputs: { spec: docs/idea.md }
    files: { docs/idea.md: Let members save searches. }
    expect: { prompts: { plan: It has no acceptance criteria } }
  - name: feedback goes to the planner, and the person sees the difference
    inputs: { feature: Saved searches }
    replies:
      plan:
        - { artifact: "## Acceptance criteria\n\n- AC-01: Keeps 20.\n" }
        - { artifact: "## Acceptance criteria\n\n- AC-01: Keeps 50.\n" }
      approve_plan: [{ option: revise, input: Make it 50 }]
    expect: { prompts: { plan: Make it 50, approve_plan: "+- AC-01: Keeps 50." } }
  - name: a plan that has lost its criteria is not built
    inputs: { feature: Saved searches }
    replies:
      plan:
        - { artifact: "## Acceptance criteria\n\n- It saves.\n" }
        - { artifact: "## Acceptance criteria\n\n- It lists.\n" }
      criteria: [fail]
      approved: [fail]
    expect: { path: [..., criteria, plan, ..., approved, plan, ..., approved, build] }
  - name: a rejected plan is never built
    inputs: { feature: Saved searches }
    replies: { approve_plan: reject }
    expect: { status: failed, never: [build] }
  - name: it says so when nothing describes the feature
    expect: { status: failed, reason: Nothing says what to build }
