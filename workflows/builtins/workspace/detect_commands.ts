// Guesses a repository's test and contract commands from its manifests. Nothing is run.
import { join } from "pathe";
import { type Files, isValues, tryParseJson, type Values } from "../../../engine/pack.ts";

export type Commands = { test: string; contract: string };

const NAMES: Record<keyof Commands, string[]> = {
  test: ["test"],
  contract: ["test:contract", "test-contract", "contract-test", "contract"],
};

/** Commands run in a fresh worktree, so each installs what its lock file lists. */
const NODE_RUNNERS = [
  ["pnpm-lock.yaml", "pnpm install --frozen-lockfile && pnpm"],
  ["yarn.lock", "yarn install --frozen-lockfile && yarn"],
  ["bun.lock", "bun install --frozen-lockfile && bun"],
  ["bun.lockb", "bun install --frozen-lockfile && bun"],
  ["package-lock.json", "npm ci && npm"],
];

/** The first whose file exists, and holds the pattern if there is one. */
const TEST_COMMANDS: [file: string, command: string, holds?: RegExp][] = [
  ["deno.json", "deno test"],
  ["deno.jsonc", "deno test"],
  ["go.mod", "go test ./..."],
  ["Cargo.toml", "cargo test"],
  ["gradlew", "./gradlew test"],
  ["build.gradle", "gradle test"],
  ["build.gradle.kts", "gradle test"],
  ["mvnw", "./mvnw --batch-mode test"],
  ["pom.xml", "mvn --batch-mode test"],
  ["pubspec.yaml", "flutter test", /^\s*flutter\s*:/m],
  ["pubspec.yaml", "dart test"],
  ["uv.lock", "uv run pytest", /\bpytest\b/],
  ["poetry.lock", "poetry install && poetry run pytest", /\bpytest\b/],
  ["pytest.ini", "python3 -m pytest"],
  ["conftest.py", "python3 -m pytest"],
  ["tests/conftest.py", "python3 -m pytest"],
  ...["pyproject.toml", "setup.cfg", "requirements.txt", "requirements-dev.txt"].map(
    (file): [string, string, RegExp] => [file, "python3 -m pytest", /\bpytest\b/],
  ),
  ["manage.py", "python3 manage.py test"],
  ["tests/__init__.py", "python3 -m unittest"],
];

export function detectCommands(files: Files, folder: string): Commands {
  const read = (name: string): string | undefined => files.read(join(folder, name));
  const conventional = TEST_COMMANDS.find(([file, , holds = /^/]) => {
    const text = read(file);
    return text !== undefined && holds.test(text);
  });
  return {
    test: declared(read, NAMES.test) ?? conventional?.[1] ?? "",
    contract: declared(read, NAMES.contract) ?? "",
  };
}

/** A script, task or target that the repository itself defines. */
function declared(read: (name: string) => string | undefined, names: string[]): string | undefined {
  const manifest = tryParseJson(read("package.json") ?? "");
  const { scripts, dependencies, devDependencies }: Values = isValues(manifest) ? manifest : {};
  const tasks = /"tasks"\s*:[^]*/.exec(read("deno.json") ?? read("deno.jsonc") ?? "")?.[0] ?? "";
  for (const name of names) {
    const script = isValues(scripts) && scripts[name];
    // `npm init` writes a test script that only fails.
    if (typeof script === "string" && !script.includes("no test specified")) {
      const unlocked = dependencies || devDependencies ? "npm install --no-package-lock && npm" : "npm";
      return `${NODE_RUNNERS.find(([lock]) => read(lock) !== undefined)?.[1] ?? unlocked} run ${name}`;
    }
    if (new RegExp(`"${name}"\\s*:`).test(tasks)) return `deno task ${name}`;
    if (new RegExp(`^${name}\\s*:(?!=)`, "m").test(read("Makefile") ?? "")) return `make ${name}`;
  }
}
