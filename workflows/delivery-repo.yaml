# yaml-language-server: $schema=../schemas/workflow.schema.json
name: delivery-repo
description: Plan, implement, test and review one repository's part of a feature, in a worktree.
inputs:
  repo: { type: json, required: true, description: An item of select_batch }
  plan_tasks: { type: boolean, default: true, description: "If not, the LLD's own sequence is followed" }
  contract: { description: "The feature's OpenAPI file, if it has one" }
  contract_to_check: { description: What a contract command is given }
defaults: { model: sonnet }
nodes:
  - id: branch
    type: builtin
    call: open_branch
    with: { repo: "${inputs.repo.name}", branch: "${inputs.repo.branch}", base: "${inputs.repo.base}" }
    on_fail: abort
    next: commands

  - id: commands
    label: Find the test command
    type: subworkflow
    workflow: repo-commands
    inputs: { repo: "${inputs.repo.name}", work: "${steps.branch.outputs.work}" }
    routes:
      - { when: "${inputs.plan_tasks}", to: tasks }
      - { to: implement }

  - id: tasks
    label: Plan the tasks
    type: subworkflow
    workflow: derived-document
    inputs:
      title: the task plan of "${inputs.repo.name}"
      skill: repo-tasks
      path: ${run.dir}/repos/${inputs.repo.name}/tasks.json
      sources:
        repository: ${steps.branch.outputs.folder}
        lld: ${run.dir}/lld/${inputs.repo.name}.md
        contract_if_any: ${inputs.contract}
      feedback: ${steps.approve_tasks.outputs.feedback}
    on_fail: abort
    next: risk

  - id: risk
    type: builtin
    call: validate_tasks
    with: { path: "${run.dir}/repos/${inputs.repo.name}/tasks.json" }
    on_fail: abort
    routes:
      - { when: "${steps.risk.outputs.needs_human_gate}", to: earlier }
      - { to: implement }

  # Rework is not asked about again, unless the plan has changed.
  - id: earlier
    type: builtin
    call: was_approved
    with: { path: "${run.dir}/repos/${inputs.repo.name}/tasks.json" }
    routes:
      - { when: "${steps.earlier.outputs.approved}", to: implement }
      - { to: changes }

  - id: changes
    type: builtin
    call: describe_changes
    with:
      paths: ["${run.dir}/repos/${inputs.repo.name}/tasks.json"]
      name: repos/${inputs.repo.name}/tasks
    next: approve_tasks

  - id: approve_tasks
    label: Approve risky tasks
    type: gate
    prompt: >-
      The plan for "${inputs.repo.name}" has tasks that touch data, access, payments or production settings.
      Go ahead? ${steps.tasks.outputs.summary} ${steps.changes.outputs.summary}
    show: ["${steps.changes.outputs.files}", "${run.dir}/repos/${inputs.repo.name}/tasks.json"]
    options:
      - { id: approve, label: Go ahead, to: implement }
      - { id: revise, label: Change the plan, to: tasks, input: feedback }
      - { id: defer, label: Defer this repository, to: end }

  - id: implement
    label: Implement
    agent: implementer
    skill: repo-implement
    isolate: worktree
    instruction: >-
      Build what the branch still lacks of `lld`, by its `tasks` if there are any, and do any `rework` or
      `guidance`. Commit.
    inputs:
      tasks: ${steps.tasks.outputs.path}
      acceptance_criteria: ${run.dir}/criteria.md
      lld: ${run.dir}/lld/${inputs.repo.name}.md
      contract_if_any: ${inputs.contract}
      decisions: ${run.dir}/decisions.md
      design_changes_if_any: ${run.dir}/changes/design.diff
      corrections: ${run.dir}/corrections.md
      rework: ${inputs.repo.rework}
      guidance: ${steps.stuck.outputs.guidance}
      last_verdict: ${steps.verify.outputs.evidence}
      setup_command: ${config.commands.${inputs.repo.name}.setup}
      test_command: ${config.commands.${inputs.repo.name}.test}
      commit_subjects_must_match: ${steps.branch.outputs.commit_pattern}
      stack_skills: ${steps.branch.outputs.skills}
      lessons: ${memory.knowledge.implementation}
      repo_path: ${inputs.repo.path}
      branch: ${steps.branch.outputs.branch}
      base: ${inputs.repo.base}
    outputs: { summary: string }
    checks:
      - branch_committed: { work: "${steps.branch.outputs.work}" }
    next: verify

  - id: verify
    label: Test and review
    type: subworkflow
    workflow: verify-change
    inputs:
      work: ${steps.branch.outputs.work}
      goal: >-
        Build ${run.dir}/lld/${inputs.repo.name}.md, as amended by ${run.dir}/corrections.md and
        ${run.dir}/decisions.md. Criteria that the design gives to another repository are not this one's.
        Contract to keep to, if any: ${inputs.contract}
      criteria: ${run.dir}/criteria.md
      feedback: ${inputs.repo.rework} ${steps.stuck.outputs.guidance}
      requests_at: approve_release=fix
      report: ${run.dir}/repos/${inputs.repo.name}/review.md
      contract: ${steps.branch.outputs.to_project}/${inputs.contract_to_check}
    on_fail: abort
    routes:
      - { when: "${steps.verify.outputs.verdict} in [failing, blocked]", to: stuck }
      - { to: record }

  - id: stuck
    label: The fixes did not work
    type: gate
    prompt: 'What should happen to "${inputs.repo.name}"? It is ${steps.verify.outputs.evidence}'
    show: ["${steps.verify.outputs.evidence_file}", "${run.dir}/repos/${inputs.repo.name}/review.md"]
    options:
      - { id: retry, label: Try again with guidance, to: implement, input: guidance }
      - { id: accept, label: "Go on, marked as it is", to: record }
      - { id: defer, label: Defer this repository, to: record }

  - id: record
    type: builtin
    call: record_implementation
    with:
      work: ${steps.branch.outputs.work}
      commit: ${steps.verify.outputs.commit}
      verdict: ${steps.verify.outputs.verdict}
      evidence: ${steps.verify.outputs.evidence}
      design: ${inputs.repo.design}
      choice: ${steps.stuck.outputs.choice}
    on_fail: verify
