/**
 * Removing the worktrees that hold no work of their own, and saying why the others stay.
 *
 * @module
 */
import { dirname, join, relative } from "pathe";
import { Driver } from "./driver.ts";
import { git, tryGit } from "../host/git.ts";
import { isCheckout, OWN_EMAIL, WORKTREES } from "../host/worktree.ts";
import { readText } from "../store/disk.ts";
import type { Project } from "../store/project.ts";
import { describeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";

const WAYS_TO_REMOVE =
  'Once merged, "maestro clean" removes a worktree. Until then, "git -C PATH worktree remove ." ' +
  'removes it (with --force, uncommitted changes too), and "git branch -D BRANCH" discards its commits';

export interface Cleaned {
  path: string;
  branch?: string;
  /** Why it stays. Without it, the worktree is removed. */
  kept?: string;
}

interface CleanOptions {
  dryRun?: boolean;
  /** Only these worktrees. */
  paths?: string[];
}

/** Removes each worktree that is merged, clean and used by no live run. Gives the fate of every one. */
export async function cleanWorktrees(
  project: Project,
  { dryRun = false, paths = worktreesIn(project) }: CleanOptions = {},
): Promise<Cleaned[]> {
  const needs = await needsFor(project, paths);
  const fates: Cleaned[] = [];
  for (const path of paths) {
    try {
      fates.push(await clean(project.root, path, needs.get(path), dryRun));
    } catch (error) {
      fates.push({ path, kept: describeError(error) });
    }
  }
  return fates;
}

/** Lines for a run's last message on the worktrees that it leaves. None is removed: `reset` may revive the run. */
export async function describeWorktreesLeft(driver: Driver): Promise<string> {
  const paths = usedBy(driver, worktreesIn(driver.project));
  if (!paths.length) return "";
  const fates = await cleanWorktrees(driver.project, { dryRun: true, paths });
  const kept = fates.filter((fate) => fate.kept);
  const lines = kept.map((fate) => `Kept ${nameOf(fate)}: ${fate.kept}`);
  if (kept.length) lines.push(WAYS_TO_REMOVE);
  const idle = fates.length - kept.length;
  if (idle) lines.push(`"maestro clean" removes ${counted(idle, "worktree")} holding no work`);
  return ["", ...lines].join("\n");
}

export function nameOf({ path, branch }: Cleaned): string {
  return branch ? `${path} (${branch})` : path;
}

function worktreesIn(project: Project): string[] {
  return project.files.list(WORKTREES).map((name) => `${WORKTREES}/${name}`);
}

/** Asks the journal: the state would miss those that a built-in made, and those of a step that a loop cleared. */
function usedBy({ ledger }: Driver, paths: string[]): string[] {
  const journal = paths.length ? readText(ledger.journalPath) : "";
  return paths.filter((path) => journal?.includes(path));
}

/** For each of these worktrees that a run may still need, the reason. */
async function needsFor(project: Project, paths: string[]): Promise<Map<string, string>> {
  const needs = new Map<string, string>();
  for (const slug of project.slugs()) {
    const driver = new Driver(project, slug);
    const used = usedBy(driver, paths);
    if (!used.length) continue;
    const reason = await driver
      .read(({ state }) => state.run.status === "running" && `the run "${slug}" is still live`)
      .catch((error) => `the run "${slug}" cannot be read: ${describeError(error)}`);
    if (reason) { for (const path of used) needs.set(path, reason); }
  }
  return needs;
}

async function clean(
  root: string,
  path: string,
  need: string | undefined,
  dryRun: boolean,
): Promise<Cleaned> {
  const folder = join(root, path);
  if (!isCheckout(folder)) return { path, kept: "it is not a git worktree" };
  const branch = await git(root, folder, ["branch", "--show-current"]) || undefined;
  if (need) return { path, branch, kept: need };

  const changes = await git(root, folder, ["status", "--porcelain", "--untracked-files=normal"]);
  if (changes) {
    const names = changes.split("\n").map((line) => line.slice(3));
    const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
    return { path, branch, kept: `it has uncommitted changes (${names.slice(0, 3).join(", ")}${more})` };
  }

  const owner = await ownerOf(root, folder);
  const tip = await git(root, folder, ["rev-parse", "HEAD"]);
  // Only Maestro's own branches are deleted. Their commits are as safe in any branch of the user's as in HEAD.
  const temporary = branch?.startsWith("maestro/");
  const safe = temporary ? ["HEAD", "--exclude=maestro/*", "--branches"] : ["HEAD"];
  const count = async (...filters: string[]): Promise<number> =>
    Number(await git(root, owner, ["rev-list", "--count", ...filters, tip, "--not", ...safe, "--"]));
  const ahead = await count() - await count("--merges", "--fixed-strings", `--committer=<${OWN_EMAIL}>`);
  if (ahead) {
    const into = await git(root, owner, ["branch", "--show-current"]) || "HEAD";
    return {
      path,
      branch,
      kept: `${ahead} ${ahead > 1 ? "commits are" : "commit is"} not merged into ${into}`,
    };
  }
  if (dryRun) return { path, branch };
  await git(root, owner, ["worktree", "remove", folder]);
  if (temporary) await tryGit(root, owner, ["branch", "-D", branch!]);
  return { path, branch };
}

/** The checkout that work is merged into: the project, or the repository nested in it. */
async function ownerOf(root: string, worktree: string): Promise<string> {
  const common = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
  const repository = await git(root, worktree, common);
  if ((await tryGit(root, ".", common)).stdout === repository) return ".";
  // A submodule keeps its history elsewhere, and records where its files are.
  const files = await tryGit(root, repository, ["config", "--local", "core.worktree"]);
  return relative(root, files.ok ? join(repository, files.stdout) : dirname(repository));
}
