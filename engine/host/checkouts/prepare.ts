/**
 * Filling a new checkout with what git alone would leave out: filters' keys, hooks, submodules and ignored files.
 *
 * @module
 */
import { isAbsolute, join } from "pathe";
import { gitEntryIn } from "../../store/checkouts.ts";
import { exists } from "../../store/project.ts";
import { commitOf, git, gitFolders, gitPaths, tryGit } from "../git.ts";
import { makeClone, SYNCED } from "./clone.ts";
import { copyPaths, namesIn } from "./copy.ts";
import { includedFiles } from "./included_files.ts";

/** What git itself keeps in `.git`. The rest may be a filter's, as git-crypt's keys are. */
const GITS_OWN =
  /^(?:[A-Z_]+|.*\.lock|(?:shared)?index.*|config.*|packed-refs|shallow|description|gc\..*|commondir|gitdir|objects|refs|reftable|logs|hooks|info|branches|remotes|worktrees|modules|lfs|annex|svn|rr-cache|rebase-.*|sequencer|fsmonitor.*)$/;

/** Few enough paths for one command line on any system. */
const PATHS_PER_CALL = 100;

/**
 * Writes the files of a checkout that has none yet.
 *
 * @param source The absolute top of the user's checkout, like `folder`.
 * @param target What `git checkout` is given.
 */
export async function fillCheckout(
  root: string,
  source: string,
  folder: string,
  target: string[],
): Promise<void> {
  const [filters, hooks] = await Promise.all([
    tryGit(root, source, ["config", "--name-only", "--get-regexp", "^filter\\."]),
    tryGit(root, source, ["config", "--get-all", "core.hooksPath"]),
  ]);
  if (/^filter\.(?!lfs\.)/m.test(filters.stdout)) await copyFilterState(root, source, folder);
  await git(root, folder, ["checkout", "-q", "--force", ...target, "--"]);
  if (gitEntryIn(folder) === "folder") await git(root, folder, ["update-ref", SYNCED, "HEAD"]);

  // Husky and its like generate an ignored folder, without which git runs no hook and says nothing.
  // The last value is the one with which Maestro turns hooks off for itself.
  const hooksPath = hooks.stdout.split("\n").at(-2) ?? "";
  const generated = isAbsolute(hooksPath) || /^(?:~|\.\.|$)/.test(hooksPath)
    ? []
    : await gitPaths(root, source, [
      "ls-files",
      "-z",
      "--others",
      "-i",
      "--exclude-standard",
      "--",
      hooksPath,
    ]);
  await copyIgnored(root, source, folder, generated);
  await fillSubmodules(root, source, folder);
}

/** Gives a checkout those that it lacks of the files that `.worktreeinclude` names, and of `more`. */
export async function copyIgnored(
  root: string,
  source: string,
  folder: string,
  more: string[] = [],
): Promise<void> {
  const wanted = new Set([...more, ...await includedFiles(root, source)]);
  await copyPaths(root, source, folder, [...wanted].filter((path) => !exists(join(folder, path))));
}

async function copyFilterState(root: string, source: string, folder: string): Promise<void> {
  const [from, to] = await Promise.all([gitFolders(root, source), gitFolders(root, folder)]);
  for (const holder of new Set([from.common, from.own])) {
    await copyPaths(
      root,
      holder,
      to.own,
      (await namesIn(root, holder)).filter((name) => !GITS_OWN.test(name)),
    );
  }
}

/** The submodules of a checkout's commit, each with its path and commit. */
export async function submodulesOf(
  root: string,
  folder: string,
): Promise<{ path: string; commit: string }[]> {
  if (!exists(join(folder, ".gitmodules"))) return [];
  return (await gitPaths(root, folder, ["ls-files", "-z", "--stage"])).flatMap((line) => {
    const [, commit, path] = /^160000 (\w+) \d\t(.*)$/s.exec(line) ?? [];
    return path ? [{ path, commit }] : [];
  });
}

/** Borrows each empty one from the user's own copy, which needs no network or password, or else fetches it. */
export async function fillSubmodules(root: string, source: string, folder: string): Promise<void> {
  for (const { path, commit } of await submodulesOf(root, folder)) {
    const [theirs, ours] = [join(source, path), join(folder, path)];
    if (gitEntryIn(ours)) continue;
    const inUse = (await tryGit(root, theirs, ["rev-parse", "--show-prefix"])).stdout === "" &&
      await commitOf(root, theirs, "HEAD");
    if (inUse && await commitOf(root, theirs, commit)) {
      await makeClone(root, theirs, ours);
      await fillCheckout(root, theirs, ours, ["--detach", commit]);
      continue;
    }
    // One that the user does without may well be private, and no reason to stop.
    await (inUse ? git : tryGit)(root, folder, ["submodule", "update", "--init", "--recursive", "--", path]);
  }
}

/** Makes git blind to a checkout's copy of the ledgers, without touching the repository's settings. */
export async function hideRunFiles(root: string, project: string): Promise<void> {
  const runs = join(project, ".maestro/runs");
  Deno.mkdirSync(runs, { recursive: true });
  const tracked = await gitPaths(root, runs, ["ls-files", "-z"]);
  while (tracked.length) {
    await git(root, runs, ["update-index", "--skip-worktree", "--", ...tracked.splice(0, PATHS_PER_CALL)]);
  }
  Deno.writeTextFileSync(join(runs, ".gitignore"), "*\n");
}
