# yaml-language-server: $schema=../schemas/workflow.schema.json
name: delivery-repo
description: Plan, implement, test and review one repository's part of a feature, in a worktree.
inputs:
  repo: { type: json, required: true, description: An item of select_batch }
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
    next: tasks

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
        contract: ${run.dir}/openapi.yaml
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
      - { to: approve_tasks }

  - id: approve_tasks
    label: Approve risky tasks
    type: gate
    prompt: >-
      The plan for "${inputs.repo.name}" has tasks that touch data, access, payments or production settings.
      Go ahead? ${steps.tasks.outputs.summary}
    show: ${run.dir}/repos/${inputs.repo.name}/tasks.json
    options:
      - { id: approve, label: Go ahead, to: implement }
      - { id: revise, label: Change the plan, to: tasks, input: feedback }
      - { id: defer, label: Defer this repository, to: end }

  - id: implement
    label: Implement
    agent: implementer
    skill: repo-implement
    isolate: worktree
    instruction: Carry out the tasks that the branch still lacks, and any `rework` or `guidance`, and commit.
    inputs:
      tasks: ${run.dir}/repos/${inputs.repo.name}/tasks.json
      lld: ${run.dir}/lld/${inputs.repo.name}.md
      contract: ${run.dir}/openapi.yaml
      corrections: ${run.dir}/corrections.md
      rework: ${inputs.repo.rework}
      guidance: ${steps.stuck.outputs.guidance}
      last_verdict: ${steps.verify.outputs.evidence}
      setup_command: ${steps.commands.outputs.setup}
      test_command: ${steps.commands.outputs.test}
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
        Build ${run.dir}/lld/${inputs.repo.name}.md and keep to ${run.dir}/openapi.yaml,
        as amended by ${run.dir}/corrections.md.
      feedback: ${inputs.repo.rework} ${steps.stuck.outputs.guidance}
      requests_at: approve_release=fix
      report: ${run.dir}/repos/${inputs.repo.name}/review.md
      contract: ${steps.branch.outputs.to_project}/${run.dir}/openapi.yaml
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
