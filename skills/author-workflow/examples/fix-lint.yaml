name: fix-lint
description: Fixes ESLint's errors file by file, until there are none.
nodes:
  - id: find
    type: script
    # ESLint exits with 1 when it finds errors. If it cannot run, it prints no JSON and this step fails.
    run:
      - sh
      - -c
      - >-
          npx eslint --format json . | node -e 'const all = JSON.parse(fs.readFileSync(0));
          const files = all.filter((f) => f.errorCount).map((f) => path.relative(".", f.filePath));
          console.log(JSON.stringify({ files }))'
    outputs: { files: list }
    routes:
      - { when: "${steps.find.outputs.files}", to: each }
      - { to: end }
  - id: each
    type: map
    over: ${steps.find.outputs.files}
    as: file
    # A fix in one file can break another, so the whole project is linted again after each round.
    on_item_fail: continue
    max_visits: 3
    next: find
    steps:
      - id: fix
        instruction: Fix the lint errors in ${loop.file}. Keep its behaviour, and turn off no rule.
        checks:
          - run: [npx, eslint, --, "${loop.file}"]
