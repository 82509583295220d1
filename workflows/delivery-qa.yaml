# yaml-language-server: $schema=../schemas/workflow.schema.json
name: delivery-qa
description: Merge the verified commits for testing, and run the tests and the acceptance cases on the result.
inputs:
  guidance: { description: "What a person asked for at the release gate, or after earlier rounds failed" }
  contract: { description: "The feature's OpenAPI file, if it has one" }
  contract_to_check: { description: What a contract command is given }
defaults: { model: sonnet }
outputs:
  built: ${steps.manifest.outputs.count}
  passed: ${steps.judge.outputs.passed}
  evidence: ${steps.judge.outputs.evidence}
  repos: ${steps.judge.outputs.repos}
  guidance: ${steps.conflict.outputs.guidance}
nodes:
  - id: manifest
    type: builtin
    call: write_manifest
    on_fail: abort
    routes:
      - { when: "${steps.manifest.outputs.count} == 0", to: end }
      - { to: merge }

  - id: merge
    label: Merge for testing
    type: builtin
    call: merge_for_test
    with: { sha256: "${steps.manifest.outputs.sha256}" }
    routes:
      - { when: "${steps.merge.outputs.conflicts}", to: conflict }
      - { to: suites }

  - id: conflict
    label: Merge conflict
    type: gate
    prompt: |-
      Your checked-out branch has moved, and the feature no longer merges with it.
      ${steps.merge.outputs.conflicts}
    options:
      - { id: resolve, label: Have it resolved on the feature branch, to: judge }
      - { id: guide, label: Say how to resolve it, to: judge, input: guidance }
      - { id: again, label: I changed my branch; merge again, to: merge }
      - { id: reject, label: Reject the feature, to: abort }

  # Only merges that differ from the verified commit: the others have been tested.
  - id: suites
    label: Test the merges
    type: map
    over: ${steps.merge.outputs.retest}
    as: repo
    on_item_fail: continue
    steps:
      - id: test
        label: Run the tests
        type: script
        when: ${loop.repo.commands.test}
        isolate: worktree
        inputs: { repo_path: "${loop.repo.path}", commit: "${loop.repo.commit}" }
        setup: ${loop.repo.commands.setup}
        command: ${loop.repo.commands.test}
        paths: ${loop.repo.paths}
        env: { CI: "true" }
        confirm: direct
        timeout: 1800
        on_fail: abort
      - id: contract
        label: Check the contract
        type: script
        when: ${loop.repo.commands.contract}
        isolate: worktree
        inputs: { repo_path: "${loop.repo.path}", commit: "${loop.repo.commit}" }
        setup: ${loop.repo.commands.setup}
        command: ${loop.repo.commands.contract}
        paths: ${loop.repo.paths}
        env: { CI: "true", MAESTRO_CONTRACT: "${loop.repo.to_project}/${inputs.contract_to_check}" }
        confirm: direct
        timeout: 1800
        on_fail: abort
    routes:
      - { when: "${steps.suites.outputs.failed}", to: judge }
      - { to: automate }

  - id: automate
    label: Automate the test cases
    agent: qa
    skill: qa-automation
    instruction: >-
      Automate the test cases against the merged code, which you must not change. Keep the tests beside run.sh,
      which will be run with `sh` from the project's root. Leave out cases that need a deferred repository.
      The merged code is thrown away later, so the script must find it only as `folder_in_the_script` says.
    inputs:
      test_cases: ${run.dir}/test-cases.md
      contract_if_any: ${inputs.contract}
      decisions: ${run.dir}/decisions.md
      corrections: ${run.dir}/corrections.md
      merged_code: ${steps.merge.outputs.folders}
      folder_in_the_script: ${steps.merge.outputs.variables}
      to_run_it_yourself: ${steps.merge.outputs.exports} sh ${run.dir}/qa/run.sh
      deferred: ${steps.manifest.outputs.deferred}
      guidance: ${inputs.guidance}
      feedback: ${steps.confirm.outputs.feedback}
      put_right: ${steps.judge.reason}
      lessons: ${memory.knowledge.testing}
    artifact: ["${run.dir}/qa/run.sh", "${run.dir}/qa/report.md"]
    outputs: { summary: string, suspects: list }
    checks:
      - validate_acceptance: { folder: "${run.dir}/qa", temporary: "${steps.merge.outputs.folders}" }
    next: seal

  - id: seal
    type: builtin
    call: seal_acceptance
    with: { folders: "${steps.merge.outputs.folders}" }
    routes:
      - { when: "${steps.seal.outputs.confirmed}", to: acceptance }
      - { to: confirm }

  # Never asked once the command is in the config; until then, whenever the files have changed.
  - id: confirm
    label: Confirm the acceptance tests
    type: gate
    confirm: direct
    prompt: |-
      An agent wrote acceptance tests in ${run.dir}/qa. Let the exit code of this command decide QA?
      - ${steps.seal.outputs.command}
      The agent says: ${steps.automate.outputs.summary}
      ${steps.seal.outputs.changes}
    show: ${steps.seal.outputs.files}
    options:
      - { id: always, label: "Yes, and keep it in the config for every feature", to: store }
      - { id: run, label: "Yes, for these files only", to: seal }
      - { id: revise, label: Ask for changes, to: automate, input: feedback }
      - { id: skip, label: Go on unverified, to: judge }

  - id: store
    type: builtin
    call: store_acceptance
    next: seal

  - id: acceptance
    label: Run the acceptance tests
    type: script
    command: ${steps.seal.outputs.command}
    paths: ${steps.seal.outputs.paths}
    env: { MAESTRO_QA: "${run.dir}/qa" }
    confirm: direct
    timeout: 1800
    on_fail: continue
    next: judge

  - id: judge
    type: builtin
    call: judge_qa
    with:
      sha256: ${steps.merge.outputs.sha256}
      failures: ${steps.suites.outputs.failures}
      choice: ${steps.confirm.outputs.choice}
      acceptance: ${steps.acceptance.status}
      log: ${steps.acceptance.outputs.log}
      suspects: ${steps.automate.outputs.suspects}
      summary: ${steps.automate.outputs.summary}
    on_fail: manifest
