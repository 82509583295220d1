// What is run to check one commit.
import { join } from "pathe";
import {
  type BuiltinContext,
  type BuiltinResult,
  checkoutMode,
  commandLine,
  EXIT_SETUP_FAILED,
  failingOnAnyError,
  git,
  OWN_EMAIL,
} from "../../../engine/pack.ts";
import { findProjects } from "../workspace/detect_commands.ts";
import { TOOLCHAINS } from "../workspace/toolchains.ts";
import { LOCAL_CHECKS, type RepoCommands, trustedCommands } from "../workspace/trusted_commands.ts";
import { branchCommitted } from "./branch.ts";
import { changesOf, isTest, supportsTests } from "./test_files.ts";
import type { Work } from "./work.ts";

/** Exit codes that say that no test got to fail: timed out, no setup, not executable, not found. */
export const NOT_A_TEST_FAILURE = [124, EXIT_SETUP_FAILED, 126, 127];

const OWN_PYTHON = /-m venv\b|\b(?:virtualenv|uv|poetry|tox|nox|pdm|hatch|pipenv)(?:\s|$)/;

/** What a script step is given to check a commit with. */
export type Checks = {
  commands: RepoCommands;
  paths: Record<string, string[]>;
  /** Each as one shell text, or empty. Stored runs whose steps have no `command` run these. */
  test: string;
  contract: string;
};

export async function checksFor(
  context: BuiltinContext,
  repoPath: string,
  commands: RepoCommands,
): Promise<Checks> {
  const { setup, test, contract } = commands;
  const python = await pythonFolders(context, repoPath, `${setup} ${test} ${contract}`);
  const list = python.map((folder) => `"$PWD"/${commandLine([folder])}`).join(":");
  const before = [
    setup && `( ${setup}\n) || { echo "The setup command exited with $?" >&2; exit ${EXIT_SETUP_FAILED}; }`,
    list && `export PYTHONPATH=${list}"\${PYTHONPATH:+:$PYTHONPATH}"`,
  ].filter(Boolean);
  const text = (command: string | null): string =>
    command ? [...before, failingOnAnyError(command)].join("\n") : "";
  return { commands, paths: list ? { PYTHONPATH: python } : {}, test: text(test), contract: text(contract) };
}

/** A shared environment may have the user's checkout installed as editable. This puts the commit's code first. */
async function pythonFolders(context: BuiltinContext, repoPath: string, commands: string): Promise<string[]> {
  if (OWN_PYTHON.test(commands)) return [];
  return (await findProjects(context, repoPath)).filter(({ toolchain }) => toolchain === TOOLCHAINS.Python)
    .map(({ path, folder }) =>
      folder.find(/^src\/.*\.py$/).length && !folder.has("src/__init__.py") ? join(path, "src") : path
    );
}

export async function pinChecks(
  { work }: { work: Work },
  context: BuiltinContext,
): Promise<BuiltinResult<Checks & { commit: string; tests_alone: string }>> {
  const { outputs: { commit }, complaints } = await branchCommitted({ work }, context);
  const commands = await trustedCommands(context, work.repo, work.base);
  const checks = await checksFor(context, work.repo_path, commands);
  const canCompare = commands.test && commit && checkoutMode(context) !== "in-place";
  const tests_alone = canCompare ? await commitOfTestsAlone(context, work, commit) : "";
  return { outputs: { commit, ...checks, tests_alone }, complaints };
}

/** A commit, on no branch, of the base with only the change's tests. Empty if it has none, or nothing else. */
async function commitOfTestsAlone(
  { root, files }: BuiltinContext,
  work: Work,
  commit: string,
): Promise<string> {
  const changes = await changesOf(root, work, commit);
  const kept = new Set(changes.map(({ path }) => path).filter((path) => isTest(path) || supportsTests(path)));
  if (kept.size === changes.length || !changes.some(({ path, added }) => added && isTest(path))) return "";

  const index = `${LOCAL_CHECKS}/index-${crypto.randomUUID()}`;
  const who = { NAME: "Maestro", EMAIL: OWN_EMAIL, DATE: "2000-01-01T00:00:00Z" };
  const env = Object.fromEntries([
    ["GIT_INDEX_FILE", join(root, index)],
    ...["AUTHOR", "COMMITTER"].flatMap((role) =>
      Object.entries(who).map(([key, value]) => [`GIT_${role}_${key}`, value])
    ),
  ]);
  const run = (args: string[], input?: string): Promise<string> =>
    git(root, work.repo_path, ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", ...args], {
      env,
      input,
    });
  const raw = await run(["diff-tree", "-r", "-z", "--no-renames", work.base, commit]);
  const entries = [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)].filter(([, , , path]) =>
    kept.has(path)
  );
  try {
    // Makes the folder. Git replaces the file.
    files.write(index, "");
    await run(["read-tree", work.base]);
    await run(
      ["update-index", "-z", "--index-info"],
      entries.map(([, mode, id, path]) => `${mode} ${id}\t${path}\0`).join(""),
    );
    return await run([
      "commit-tree",
      "--no-gpg-sign",
      "-p",
      work.base,
      "-m",
      "Tests alone",
      await run(["write-tree"]),
    ]);
  } finally {
    files.remove(index);
  }
}
