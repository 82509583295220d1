// The commands that are proposed for each kind of repository, and the files that a command is taken to cover.
import { deepStrictEqual } from "node:assert/strict";
import { Project } from "../../mod.ts";
import { coverageOf } from "../../workflows/builtins/workspace/coverage.ts";
import { detectCommands } from "../../workflows/builtins/workspace/detect_commands.ts";
import { TestProject } from "../support/cli.ts";

const uncoveredFiles = async (...args) => (await coverageOf(...args)).missed;

const TESTED = '{"scripts": {"test": "vitest"}}';
const VENV = "python3 -m venv .venv";
const PIP = `${VENV} && .venv/bin/python -m pip install -q`;
const PYTEST = ".venv/bin/python -m pytest";
const PYPROJECT = '[project]\nname = "a"\n';

const KINDS = {
  "npm": [{ "package.json": TESTED, "package-lock.json": "" }, "npm ci", "npm run test"],
  "npm init's placeholder": [
    { "package.json": JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) },
    "",
    "",
  ],
  "a workspace whose own script passes over a package, beside one that is no member": [
    {
      "package.json": '{"workspaces": ["p/*"], "scripts": {"test": "npm test -w p/a"}}',
      "package-lock.json": "",
      "p/a/package.json": TESTED,
      "p/b/package.json": TESTED,
      "site/package.json": TESTED,
      "site/yarn.lock": "",
    },
    "npm ci && (cd site && yarn install --frozen-lockfile)",
    "npm run test && (cd site && yarn run test) && (cd p/b && npm run test)",
  ],
  "a crate that its workspace excludes": [
    {
      "Cargo.toml": '[workspace]\nmembers = ["c/*"]\nexclude = ["c/b"]',
      "c/a/Cargo.toml": "",
      "c/b/Cargo.toml": "",
    },
    "",
    "cargo test --workspace && (cd c/b && cargo test)",
  ],
  "Elixir": [{ "mix.exs": "apps_path", "apps/a/mix.exs": "" }, "mix deps.get", "mix test"],
  "Swift": [{ "Package.swift": ".testTarget" }, "", "swift test"],
  "Jest that watches": [
    { "package.json": '{"scripts": {"test": "jest --watchAll"}}' },
    "",
    "npm run test -- --watchAll=false",
  ],
  "Angular": [
    { "package.json": '{"scripts": {"test": "ng test"}}', "pnpm-lock.yaml": "" },
    "pnpm install --frozen-lockfile",
    "pnpm run test --no-watch",
  ],
  "yarn 1": [{ "package.json": TESTED, "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn run test"],
  "yarn 4": [
    { "package.json": TESTED, "yarn.lock": "", ".yarnrc.yml": "" },
    "yarn install --immutable",
    "yarn run test",
  ],
  "bun": [{ "package.json": TESTED, "bun.lock": "" }, "bun install --frozen-lockfile", "bun run test"],
  "a pnpm workspace": [
    {
      "package.json": "{}",
      "pnpm-lock.yaml": "",
      "pnpm-workspace.yaml": "packages:\n  - 'packages/*' # all\n",
      "packages/a/package.json": TESTED,
    },
    "pnpm install --frozen-lockfile",
    "pnpm -r run test",
  ],
  "Deno": [{ "deno.jsonc": '{"tasks": {"test": "x"}}' }, "", "deno task test"],
  "uv": [
    { "pyproject.toml": `${PYPROJECT}[dependency-groups]\ntests = ["pytest"]`, "uv.lock": "pytest" },
    "uv sync --frozen --group tests",
    PYTEST,
  ],
  "a uv workspace": [
    {
      "pyproject.toml": '[tool.uv.workspace]\nmembers = ["api"]',
      "uv.lock": "pytest",
      "api/pyproject.toml": PYPROJECT,
      "api/test_a.py": "",
    },
    "uv sync --frozen --all-packages",
    PYTEST,
  ],
  "poetry": [
    { "pyproject.toml": '[tool.poetry]\n[tool.poetry.group.dev.dependencies]\npytest = "*"' },
    `${VENV} && (. .venv/bin/activate && poetry install --with dev)`,
    PYTEST,
  ],
  "pip with an extra": [
    { "pyproject.toml": `${PYPROJECT}[project.optional-dependencies]\ntest = ["pytest"]` },
    `${PIP} -e '.[test]' pytest`,
    PYTEST,
  ],
  "Django": [
    { "manage.py": "", "requirements.txt": "django" },
    `${PIP} -r requirements.txt`,
    ".venv/bin/python manage.py test",
  ],
  "Go modules": [
    { "a/go.mod": "", "b c/go.mod": "" },
    "",
    "(cd a && go test ./...) && (cd 'b c' && go test ./...)",
  ],
  "a Cargo workspace": [
    { "Cargo.toml": '[workspace]\nmembers = ["a"]', "a/Cargo.toml": "" },
    "",
    "cargo test --workspace",
  ],
  "a crate with a fuzzer and a crate that its tests build": [
    { "Cargo.toml": "", "fuzz/Cargo.toml": "", "tests/ui/Cargo.toml": "" },
    "",
    "cargo test",
  ],
  "Gradle": [{ "gradlew": "", "app/build.gradle.kts": "" }, "", "./gradlew test"],
  "Maven": [{ "pom.xml": "", "core/pom.xml": "" }, "", "mvn --batch-mode test"],
  ".NET": [{ "Shop.slnx": "", "tests/Shop.Tests.csproj": "" }, "", "dotnet test Shop.slnx"],
  "Ruby": [{ "Gemfile": "", "spec/a_spec.rb": "" }, "bundle install", "bundle exec rspec"],
  "PHP": [
    { "composer.json": '{"require-dev": {"phpunit/phpunit": "*"}}' },
    "composer install --no-interaction",
    "vendor/bin/phpunit",
  ],
  "Make": [{ "Makefile": "test:\n\t./run\n" }, "", "make test"],
  "two stacks, and samples that do not count": [
    {
      "package.json": TESTED,
      "backend/pyproject.toml": PYPROJECT,
      "backend/tests/test_a.py": "",
      "examples/x/go.mod": "",
    },
    `(cd backend && ${PIP} -e . pytest)`,
    `npm run test && (cd backend && ${PYTEST})`,
  ],
};

function withRepository(files, work) {
  const folder = new TestProject(files);
  folder.git("init", "-q");
  return work(new Project(folder.root)).finally(() => folder[Symbol.dispose]());
}

for (const [kind, [files, setup, test]] of Object.entries(KINDS)) {
  Deno.test(`commands are found for ${kind}, and cover its files`, () =>
    withRepository(files, async (project) => {
      deepStrictEqual(await detectCommands(project, "."), { setup, test, contract: "" });
      const own = Object.keys(files).filter((path) => !/^(examples|fuzz)\//.test(path));
      deepStrictEqual(await uncoveredFiles(project, ".", test, own), test ? [] : own);
    }));
}

Deno.test("a command covers the projects that it runs the tests of", () =>
  withRepository({
    "web/package.json": TESTED,
    "api/go.mod": "",
    "api/tools/go.mod": "",
    "Makefile": "test:\n\tcd web && npm test\n",
  }, async (project) => {
    const changed = [
      "web/a.ts",
      "api/a.go",
      "api/tools/a.go",
      "api/schema.sql",
      "script.py",
      "README.md",
      "../lib/a.ts",
    ];
    const missed = (command) => uncoveredFiles(project, ".", command, changed);
    deepStrictEqual(await missed("cd api && go test ./..."), [
      "web/a.ts",
      "api/tools/a.go",
      "script.py",
      "../lib/a.ts",
    ]);
    deepStrictEqual(await missed("make test"), changed.slice(1).filter((path) => path !== "README.md"));
    deepStrictEqual((await missed("cd api/tools && go test ./...")).filter((path) => path.endsWith(".go")), [
      "api/a.go",
    ]);
    deepStrictEqual(
      await uncoveredFiles(project, ".", "(cd web && npm test)", ["web/a.ts", "server.js", "deploy.sh"]),
      ["server.js", "deploy.sh"],
    );
    deepStrictEqual(await missed("docker compose run tests"), []);
  }));

const WORKSPACE = {
  "p/a/package.json": '{"name": "@x/a", "scripts": {"test": "vitest"}, "dependencies": {"@x/used": "*"}}',
  "p/b/package.json": '{"name": "@x/b", "scripts": {"test": "jest"}}',
  "p/used/package.json": '{"name": "@x/used"}',
  "p/idle/package.json": '{"name": "@x/idle", "scripts": {"test": "echo later"}}',
  "examples/e/package.json": TESTED,
};

/** The top's `test` script, and the packages that it misses besides the example. */
const MISSED = {
  "pnpm -r test": "idle",
  "turbo run test": "idle",
  "npm run each": "idle",
  "pnpm --filter '@x/*' run test": "idle",
  "pnpm --filter '!@x/b' test": "b idle",
  "npm test -w p/a": "b idle",
  "yarn workspace @x/b test": "a used idle",
  "cd p/b && npm test": "a used idle",
  "pnpm -r build && vitest run": "b",
  "jest -w 2": "a",
  "eslint .": "a b used idle",
  "true": "a b used idle",
};

Deno.test("a workspace's own script covers the packages that it tests, and those that they depend on", async () => {
  for (const [test, names] of Object.entries(MISSED)) {
    const top = { workspaces: ["p/*"], scripts: { test, each: "npm run test --workspaces" } };
    await withRepository({ ...WORKSPACE, "package.json": JSON.stringify(top) }, async (project) => {
      const changed = Object.keys(WORKSPACE).map((path) => path.replace("package.json", "a.js"));
      deepStrictEqual(
        await uncoveredFiles(project, ".", "npm run test", changed),
        [...names.split(" ").map((name) => `p/${name}/a.js`), "examples/e/a.js"],
        test,
      );
    });
  }
});

Deno.test("placeholders, other stacks and Cargo's default leave files uncovered", () =>
  withRepository({
    "package.json": '{"scripts": {"test": "echo \'no tests yet\'", "unit": "jest"}}',
    "Cargo.toml": '[package]\n[workspace]\nmembers = ["m"]',
    "m/Cargo.toml": "",
  }, async (project) => {
    const changed = ["a.js", "src/lib.rs", "m/src/lib.rs", "infra/main.tf"];
    const missed = (command) => uncoveredFiles(project, ".", command, changed);
    for (const idle of ["npm test", "npm run test && echo done"]) {
      deepStrictEqual(await missed(idle), changed);
    }
    deepStrictEqual(await missed("true"), changed.slice(0, 3));
    deepStrictEqual(await missed("npm run unit && cargo test"), changed.slice(2));
    deepStrictEqual(await missed("npm test && cargo test --workspace"), ["a.js", "infra/main.tf"]);
  }));

Deno.test("go test covers no package whose tests it is told to pass over", () =>
  withRepository(
    { "go.mod": "", "a_test.go": "", "b/x/a_test.go": "", "c/a_test.go": "" },
    async (project) => {
      const missed = (command) =>
        uncoveredFiles(project, ".", command, ["a.go", "b/x/a.go", "c/a.go", "d/a.go"]);
      deepStrictEqual(await missed("go test -race ./b/..."), ["a.go", "c/a.go"]);
      deepStrictEqual(await missed("go test . ./c/"), ["b/x/a.go"]);
      for (const all of ["go test ./...", "go test $(go list ./... | grep -v x)"]) {
        deepStrictEqual(await missed(all), []);
      }
    },
  ));
