// Which files of a change are tests, or say how tests are run.
import { basename } from "pathe";
import { git, gitPaths } from "../../../engine/pack.ts";
import type { Work } from "./work.ts";

const TEST =
  /(?:^|\/)(?:(?:tests?|specs?|__tests__|__snapshots__|testdata|e2e|[^/]+\.Tests?)\/|test(?:[-_.][^/]*)?\.\w+$)|[-_.](?:test|spec)s?\.\w+$|[a-z](?:Tests?|Spec)\.\w+$/;

const TEST_CONFIG =
  /^(?:(?:jest|vitest|playwright|cypress|karma)\.(?:config|setup|workspace|conf)\..*|\.mocharc.*|\.nycrc.*|conftest\.py|pytest\.ini|tox\.ini|noxfile\.py|\.coveragerc|\.rspec|phpunit\.xml.*|.*\.runsettings|maestro\.config\.yaml|\.worktreeinclude)$/;

/** These hold much besides, so they count only when a changed line is about tests. */
const MANIFEST =
  /^(?:package\.json|deno\.jsonc?|vite\.config\..*|turbo\.json|pyproject\.toml|setup\.(?:cfg|py)|Cargo\.toml|pom\.xml|build\.gradle.*|composer\.json|Gemfile|Rakefile|Makefile|justfile|go\.mod|.*\.[cf]sproj)$/;
const ABOUT_TESTS = "[Tt]est|[Ss]pec|jest|mocha|addopts|ignore|exclude|[Ss]kip|coverage";

const DEPENDENCIES = /^(?:.*[-.]lock(?:b|\.json|\.yaml)?|go\.sum|requirements.*\.txt)$/;

export interface ChangedPath {
  /** From the top of the repository. */
  path: string;
  status: "added" | "changed" | "removed";
  added: number;
  removed: number;
}

export const DIFF = [
  "diff",
  "--no-renames",
  "--no-relative",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=none",
  "-z",
];

export async function changesOf(
  root: string,
  { repo_path, base }: Work,
  commit: string,
): Promise<ChangedPath[]> {
  const [statuses, counts] = await Promise.all([
    gitPaths(root, repo_path, [...DIFF, "--name-status", base, commit, "--"]),
    gitPaths(root, repo_path, [...DIFF, "--numstat", base, commit, "--"]),
  ]);
  return counts.map((line, index) => {
    const [added, removed] = line.split("\t", 2).map((count) => Number(count) || 0);
    const [letter, path] = statuses.slice(2 * index, 2 * index + 2);
    return {
      path,
      status: letter === "A" ? "added" : letter === "D" ? "removed" : "changed",
      added,
      removed,
    };
  });
}

/** As a diff that people read counts it: a file that moved is one file, and only its edits are lines. */
export async function sizeOf(
  root: string,
  { repo_path, base }: Work,
  commit: string,
): Promise<{ files: number; added: number; removed: number }> {
  const args = [...DIFF.filter((arg) => arg !== "-z"), "--find-renames", "--numstat", base, commit, "--"];
  const rows = (await git(root, repo_path, args)).split("\n").filter(Boolean).map((row) => row.split("\t"));
  const sum = (column: number): number => rows.reduce((total, row) => total + (Number(row[column]) || 0), 0);
  return { files: rows.length, added: sum(0), removed: sum(1) };
}

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** Whether tests need this file in order to run at all. */
export function supportsTests(path: string): boolean {
  return [TEST_CONFIG, MANIFEST, DEPENDENCIES].some((pattern) => pattern.test(basename(path)));
}

/** The changed files that decide which tests run, and how: among them, any that a command names. */
export async function changedTestConfig(
  root: string,
  { repo_path, base }: Work,
  commit: string,
  changes: ChangedPath[],
  commands: string,
): Promise<string[]> {
  const words = new Set(commands.split(/[\s;&|()'"=]+/).map((word) => basename(word)));
  const manifests = changes.filter(({ path }) => MANIFEST.test(basename(path))).map(({ path }) =>
    `:(top,literal)${path}`
  );
  const touched = manifests.length
    ? await gitPaths(root, repo_path, [
      ...DIFF,
      "--name-only",
      `-G${ABOUT_TESTS}`,
      base,
      commit,
      "--",
      ...manifests.slice(0, 100),
    ])
    : [];
  return changes.map(({ path }) => path).filter((path) =>
    TEST_CONFIG.test(basename(path)) || touched.includes(path) ||
    (words.has(basename(path)) && /\.(?:sh|[cm]?[jt]s|py|rb)$|^(?:gradlew|mvnw)$/.test(basename(path)) &&
      !isTest(path))
  );
}
