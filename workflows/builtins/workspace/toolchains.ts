// What is known of each way to build and test code. To support another, add a row.
import { dirname, join } from "pathe";
import { commandLine, isValues, type Json, tryParseJson, type Values } from "../../../engine/pack.ts";
import { doesNothing, scriptsIn, withCalledScripts } from "./command_text.ts";
import { pythonCommands } from "./python_commands.ts";
import { isPackageMember, isTomlMember, testsPackage } from "./workspace_members.ts";

/** A folder that holds a manifest. */
export interface ProjectFolder {
  has(name: string): boolean;
  /** Here or in a folder above, as a workspace's lock file is. */
  inherits(name: string): boolean;
  /** Empty if there is no such file. */
  read(name: string): string;
  /** The files in it or below whose paths match. */
  find(pattern: RegExp): string[];
}

export interface Commands {
  /** Installs what the tests need into the checkout itself. */
  setup: string;
  test: string;
  contract: string;
}

export interface Toolchain {
  manifest: RegExp;
  /** The files that only this toolchain's tests can vouch for. */
  sources: RegExp;
  /** How a command shows that it runs such tests. */
  programs: RegExp;
  /** Whether `command`, run in this folder, tests the project of the same kind at `path` below it. */
  includesNested(folder: ProjectFolder, path: string, command: string): boolean;
  /** Whether this folder's setup installs the project at `path` too. @default false */
  installsNested?(folder: ProjectFolder, path: string): boolean;
  /** Whether `command`, though it starts this project's tools, plainly passes over a file. @default false */
  leavesOut?(folder: ProjectFolder, command: string, file: string): boolean;
  commands(folder: ProjectFolder): Partial<Commands>;
}

export const CONTRACT_NAMES = ["test:contract", "test-contract", "contract-test", "contract"];

/** The first whose lock file is there. `all` runs a script in every package of a workspace. */
const PACKAGE_MANAGERS = [
  { lock: "pnpm-lock.yaml", run: "pnpm", setup: "pnpm install --frozen-lockfile", all: "pnpm -r run test" },
  {
    lock: ".yarnrc.yml",
    run: "yarn",
    setup: "yarn install --immutable",
    all: "yarn workspaces foreach --all run test",
  },
  { lock: "yarn.lock", run: "yarn", setup: "yarn install --frozen-lockfile" },
  { lock: "bun.lock", run: "bun", setup: "bun install --frozen-lockfile", all: "bun run --filter '*' test" },
  { lock: "bun.lockb", run: "bun", setup: "bun install --frozen-lockfile", all: "bun run --filter '*' test" },
  { lock: "package-lock.json", run: "npm", setup: "npm ci" },
  { lock: "npm-shrinkwrap.json", run: "npm", setup: "npm ci" },
  { lock: "pnpm-workspace.yaml", run: "pnpm", setup: "pnpm install --no-lockfile", all: "pnpm -r run test" },
];

function objectIn(value: Json | undefined): Values {
  return isValues(value) ? value : {};
}

/** Test scripts that wait for edits whatever `CI` says, and the flag that stops them. */
const WATCHERS: [RegExp, string][] = [
  [/\s--watchAll(?![\w=])[^;&|]*$/, "--watchAll=false"],
  [/(?:\b(?:jest|vitest|mocha)\b[^;&|]*\s--watch(?![\w=-])|\bng test\b(?!.*watch))[^;&|]*$/, "--no-watch"],
];

function singleRun(script: string, run: string): string {
  const flag = WATCHERS.find(([watches]) => watches.test(script))?.[1];
  return flag ? `${run === "npm run" ? " --" : ""} ${flag}` : "";
}

function isWorkspace(folder: ProjectFolder): boolean {
  return folder.has("pnpm-workspace.yaml") || folder.has("lerna.json") ||
    ["package.json", "deno.json", "deno.jsonc"].some((name) => /"workspaces?"\s*:/.test(folder.read(name)));
}

function javascriptCommands(folder: ProjectFolder): Partial<Commands> {
  const { scripts, dependencies, devDependencies } = objectIn(tryParseJson(folder.read("package.json")));
  const defines = (name: string): boolean => !doesNothing(String(objectIn(scripts)[name] ?? ""));
  if (!defines("test") && (folder.has("deno.json") || folder.has("deno.jsonc"))) return denoCommands(folder);
  const manager = PACKAGE_MANAGERS.find(({ lock }) => folder.has(lock)) ??
    PACKAGE_MANAGERS.find(({ lock }) => folder.inherits(lock));
  const run = `${manager?.run ?? "npm"} run`;
  const contract = CONTRACT_NAMES.find(defines);
  const members = isWorkspace(folder) &&
    folder.find(/\/package\.json$/).some((path) => /"test"\s*:/.test(folder.read(path)));
  const hasDependencies = dependencies || devDependencies || isWorkspace(folder);
  return {
    setup: manager?.setup ?? (hasDependencies ? "npm install --no-package-lock" : ""),
    test: defines("test")
      ? `${run} test${singleRun(String(objectIn(scripts).test), run)}`
      : members
      ? manager?.all ?? "npm test --workspaces --if-present"
      : "",
    contract: contract && `${run} ${contract}`,
  };
}

function denoCommands(folder: ProjectFolder): Partial<Commands> {
  const tasks = /"tasks"\s*:[^]*/.exec(folder.read("deno.json") || folder.read("deno.jsonc"))?.[0] ?? "";
  const task = (names: string[]): string | undefined =>
    names.filter((name) => new RegExp(`"${name}"\\s*:`).test(tasks)).map((name) => `deno task ${name}`)[0];
  return {
    setup: folder.has("package.json") ? "deno install" : "",
    test: task(["test"]) ?? "deno test",
    contract: task(CONTRACT_NAMES),
  };
}

/** Whether a file's package has tests, and `go test` is given only other packages. */
function skipsGoPackage(folder: ProjectFolder, command: string, file: string): boolean {
  const home = dirname(file);
  const calls = withCalledScripts(command, folder.read).match(/\bgo test\b[^;&|\n]*/g) ?? [];
  const skips = (call: string): boolean => {
    const packages = call.match(/(?<=\s)\.(?:\/[^\s)]*)?(?![^\s)])/g);
    return packages !== null && !/[$`]/.test(call) && !packages.some((pattern) => {
      const named = join(pattern.replace(/\.\.\.$/, ""), ".").replace(/\/$/, "");
      return named === home || (pattern.endsWith("...") && (named === "." || home.startsWith(`${named}/`)));
    });
  };
  return calls.length > 0 && calls.every(skips) &&
    folder.find(/_test\.go$/).some((test) => dirname(test) === home);
}

const RUNS_TEST_SCRIPT = /\b(?:p?npm|yarn|bun run)(?: run)? test(?![\w:-]| -)/g;

const always = (): boolean => true;
const never = (): boolean => false;

/** Go, Cargo, Gradle, Maven and .NET fetch what they need as they test, so they have no setup. */
export const TOOLCHAINS: Record<string, Toolchain> = {
  JavaScript: {
    manifest: /^(package\.json|deno\.jsonc?)$/,
    sources: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
    programs: /\b(p?np[mx]|yarn|bunx?|deno|node|jest|vitest|mocha|turbo|nx|lerna)\b/,
    includesNested: testsPackage,
    installsNested: isPackageMember,
    leavesOut(folder, command): boolean {
      const script = scriptsIn(folder.read("package.json")).get("test");
      const beyond = withCalledScripts(command, folder.read).replace(RUNS_TEST_SCRIPT, "");
      return script !== undefined && doesNothing(script) && !this.programs.test(beyond);
    },
    commands: javascriptCommands,
  },
  Python: {
    manifest: /^(pyproject\.toml|setup\.(py|cfg)|requirements[\w.-]*\.txt|pytest\.ini|manage\.py)$/,
    sources: /\.py[ix]?$/,
    programs: /\b(python[\d.]*|pytest|tox|nox|uv|poetry|hatch|pdm|pipenv|coverage)\b/,
    includesNested: (folder, path) => isTomlMember(folder.read("pyproject.toml"), "tool.uv.workspace", path),
    commands: pythonCommands,
  },
  Go: {
    manifest: /^go\.mod$/,
    sources: /\.go$/,
    programs: /\b(go|gotestsum|ginkgo)\b/i,
    includesNested: never,
    leavesOut: skipsGoPackage,
    commands: () => ({ test: "go test ./..." }),
  },
  Rust: {
    manifest: /^Cargo\.toml$/,
    sources: /\.rs$/,
    programs: /\b(cargo|maturin)\b/i,
    includesNested(folder, path, command): boolean {
      const manifest = folder.read("Cargo.toml");
      // Where the top is a crate too, Cargo tests only that one unless told otherwise.
      const takesAll = !/^\[package\]/m.test(manifest) ||
        /--(?:workspace|all)(?![\w-])/.test(withCalledScripts(command, folder.read));
      return takesAll && isTomlMember(manifest, "workspace", path);
    },
    commands: (folder) => ({
      test: `cargo test${/^\[workspace\b/m.test(folder.read("Cargo.toml")) ? " --workspace" : ""}`,
    }),
  },
  JVM: {
    manifest: /^(pom\.xml|gradlew|(build|settings)\.gradle(\.kts)?)$/,
    sources: /\.(java|kts?|scala|groovy)$/,
    programs: /\b(gradlew?|mvnw?|sbt)\b/,
    includesNested: always,
    commands: (folder) => ({
      test: folder.has("gradlew")
        ? "./gradlew test"
        : folder.has("pom.xml")
        ? `${folder.has("mvnw") ? "./mvnw" : "mvn"} --batch-mode test`
        : "gradle test",
    }),
  },
  ".NET": {
    manifest: /\.(slnx?|[cf]sproj|vbproj)$/,
    sources: /\.(cs|fs|vb|razor|cshtml)$/,
    programs: /\bdotnet\b/,
    includesNested: always,
    commands(folder): Partial<Commands> {
      const [solution] = folder.find(/^[^/]+\.slnx?$/);
      const tests = folder.find(/^[^/]+proj$/).some((name) =>
        /test|xunit|nunit/i.test(name + folder.read(name))
      );
      return { test: solution ? `dotnet test ${commandLine([solution])}` : tests ? "dotnet test" : "" };
    },
  },
  Ruby: {
    manifest: /^Gemfile$/,
    sources: /\.(rb|rake|erb)$/,
    programs: /\b(bundle|rspec|rake|rails|ruby)\b/,
    includesNested: never,
    commands: (folder) => ({
      setup: "bundle install",
      test: folder.find(/^spec\/.*_spec\.rb$/).length
        ? "bundle exec rspec"
        : folder.has("bin/rails")
        ? "bin/rails test"
        : folder.has("Rakefile") && folder.find(/^test\/.*\.rb$/).length
        ? "bundle exec rake test"
        : "",
    }),
  },
  PHP: {
    manifest: /^composer\.json$/,
    sources: /\.php$/,
    programs: /\b(composer|phpunit|pest|php)\b/,
    includesNested: never,
    commands(folder): Partial<Commands> {
      const manifest = folder.read("composer.json");
      const runner = ["pestphp/pest", "phpunit/phpunit"].find((name) => manifest.includes(`"${name}"`));
      return {
        setup: "composer install --no-interaction",
        test: objectIn(objectIn(tryParseJson(manifest)).scripts).test
          ? "composer test"
          : runner && `vendor/bin/${runner.split("/")[1]}`,
      };
    },
  },
  Dart: {
    manifest: /^pubspec\.yaml$/,
    sources: /\.dart$/,
    programs: /\b(dart|flutter|melos)\b/,
    includesNested: never,
    commands: (folder) => ({
      test: /^\s*flutter\s*:/m.test(folder.read("pubspec.yaml")) ? "flutter test" : "dart test",
    }),
  },
  Elixir: {
    manifest: /^mix\.exs$/,
    sources: /\.(exs?|h?eex)$/,
    programs: /\bmix\b/,
    includesNested: (folder, path) =>
      path.startsWith("apps/") && folder.read("mix.exs").includes("apps_path"),
    commands: () => ({ setup: "mix deps.get", test: "mix test" }),
  },
  Swift: {
    manifest: /^Package\.swift$/,
    sources: /\.swift$/,
    programs: /\b(swift|xcodebuild|fastlane)\b/,
    includesNested: never,
    commands: (folder) => ({
      test: folder.read("Package.swift").includes(".testTarget") ? "swift test" : "",
    }),
  },
  Terraform: {
    manifest: /^\.terraform\.lock\.hcl$/,
    sources: /\.tf(vars)?$/,
    programs: /\b(terraform|terragrunt|tofu)\b/,
    includesNested: always,
    commands: () => ({}),
  },
};
