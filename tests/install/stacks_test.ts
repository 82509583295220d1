import { deepStrictEqual, ok } from "node:assert/strict";
import { STACKS } from "../../workflows/builtins/stack_names.ts";
import { detectStacks } from "../../workflows/builtins/stacks.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";

const CASES = [
  [[], { "README.md": "Built with React and Go", "docs/package.json": "{}" }],
  [["go"], { "services/billing/api/go.mod": "module x" }],
  [["db", "go"], { "go.mod": "require github.com/jackc/pgx/v5 v5.0.0" }],
  [["node", "react"], { "package.json": '\uFEFF{\r\n"dependencies": {"react" : "19"}}' }],
  [["node"], { "package.json": '{"keywords": ["vue"]}', "node_modules/x/package.json": '{"react": "1"}' }],
  [["angular", "node", "vue"], {
    "a b/angular.json": "{}",
    "café/package.json": '{"dependencies":{"nuxt":"4"}}',
  }],
  [["db", "python"], { "requirements-dev.txt": "pytest", "db/001.sql": "select 1" }],
  [["python"], { "setup.py": "", "tests/files/query.sql": "select 1" }],
  [["java"], { "pom.xml": "<project/>" }],
  [["java"], { "build.gradle": "plugins {\n  id 'java-library'\n}" }],
  [["android", "kotlin"], {
    "app/build.gradle.kts": 'plugins { id("com.android.application"); kotlin("android") }',
  }],
  [["flutter"], {
    "pubspec.yaml": "dependencies:\n  flutter:\n",
    "android/app/build.gradle": "com.android.application",
  }],
  [["go", "rust"], { "codebase/one/Cargo.toml": "[package]", "codebase/two/a/b/c/go.mod": "module x" }],
];

Deno.test("stacks are told from manifests, in the root and under codebase/", () => {
  for (const [expected, files] of CASES) {
    using project = new TestProject(files);
    deepStrictEqual(detectStacks(new Project(project.root).files), expected, Object.keys(files).join());
  }
  deepStrictEqual([...new Set(CASES.flatMap(([stacks]) => stacks))].sort(), [...STACKS]);
});

Deno.test("the search is bounded in a tree of any size", () => {
  let listed = 0;
  const names = Array.from({ length: 100 }, (_, index) => `package${index}`);
  const endless = { list: (path) => (listed++, path === "codebase" ? [] : names), kind: () => "directory" };
  deepStrictEqual(detectStacks(endless), []);
  ok(listed <= 2001, `${listed} folders`);
});
