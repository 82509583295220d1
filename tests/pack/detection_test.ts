// The commands that are proposed for each kind of repository, and the files that a command is taken to cover.
import { deepStrictEqual } from "node:assert/strict";
import { Project } from "../../mod.ts";
import { uncoveredFiles } from "../../workflows/builtins/workspace/coverage.ts";
import { detectCommands } from "../../workflows/builtins/workspace/detect_commands.ts";
import { TestProject } from "../support/cli.ts";

const TESTED = '{"scripts": {"test": "vitest"}}';
const VENV = "python3 -m venv .venv";
const PIP = `${VENV} && .venv/bin/python -m pip install -q`;
const PYTEST = ".venv/bin/python -m pytest";
const PYPROJECT = '[project]\nname = "a"\n';

const KINDS = {
  "npm": [{ "package.json": TESTED, "package-lock.json": "" }, "npm ci", "npm run test"],
  "npm init's placeholder": [{ "package.json": '{"scripts": {"test": "echo no test specified"}}' }, "", ""],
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
      "pnpm-workspace.yaml": "",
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
      "pyproject.toml": "[tool.uv.workspace]",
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
  "a Cargo workspace": [{ "Cargo.toml": "[workspace]", "a/Cargo.toml": "" }, "", "cargo test --workspace"],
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
      const own = Object.keys(files).filter((path) => !path.startsWith("examples/"));
      deepStrictEqual(await uncoveredFiles(project, ".", test, own), []);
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
