/**
 * Removing the checkouts that hold no work of their own, and saying why the others stay.
 *
 * @module
 */
import { basename, dirname, join, relative } from "pathe";
import { describeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { syncClone } from "../host/checkouts/sync_clone.ts";
import { removeFolder } from "../host/checkouts/copy.ts";
import { checkoutFolders, checkoutsIn } from "../host/checkouts/place.ts";
import { followProject } from "../host/checkouts/relocate.ts";
import { repositoryAt } from "../host/checkouts/repository.ts";
import { SINGLE_USE } from "../host/checkouts/single_use.ts";
import { discardCheckout, OWN_EMAIL, workOnlyIn } from "../host/checkouts/worktree.ts";
import { git, gitFolders, tryGit } from "../host/git.ts";
import { gitEntryIn } from "../store/checkouts.ts";
import { readText } from "../store/disk.ts";
import type { Project } from "../store/project.ts";
import { Driver } from "./driver.ts";

const WAYS_TO_REMOVE = 'Once merged, "maestro clean" removes a worktree. To discard one, delete its folder ' +
  'and run "git worktree prune"; "git branch -D BRANCH" then discards its commits';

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
  { dryRun = false, paths }: CleanOptions = {},
): Promise<Cleaned[]> {
  paths ??= await worktreesIn(project);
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
  const paths = usedBy(driver, await worktreesIn(driver.project));
  if (!paths.length) return "";
  const fates = await cleanWorktrees(driver.project, { dryRun: true, paths });
  const kept = fates.filter((fate) => fate.kept);
  const lines = kept.map((fate) => `Kept ${describeWorktree(fate)}: ${fate.kept}`);
  if (kept.length) lines.push(WAYS_TO_REMOVE);
  const idle = fates.length - kept.length;
  if (idle) lines.push(`"maestro clean" removes ${counted(idle, "worktree")} holding no work`);
  return ["", ...lines].join("\n");
}

export function describeWorktree({ path, branch }: Cleaned): string {
  return branch ? `${path} (${branch})` : path;
}

async function worktreesIn(project: Project): Promise<string[]> {
  const { root } = project;
  const site = { root, config: await project.config() };
  await followProject(site);
  return checkoutFolders(site).flatMap(checkoutsIn).map((folder) => relative(root, folder)).sort();
}

/** Asks the journal: the state would miss those that a built-in made, and those of a step that a loop cleared. */
function usedBy({ ledger }: Driver, paths: string[]): string[] {
  const journal = paths.length ? readText(ledger.journalPath) : "";
  return paths.filter((path) => journal?.includes(basename(path)));
}

/** For each of these worktrees that a run may still need, the reason. */
async function needsFor(project: Project, paths: string[]): Promise<Map<string, string>> {
  const needs = new Map<string, string>();
  for (const slug of project.slugs()) {
    const driver = new Driver(project, slug);
    // No journal names a script's own checkout, so any live run may be using it.
    const used = [...usedBy(driver, paths), ...paths.filter((path) => SINGLE_USE.test(path))];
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
  if (SINGLE_USE.test(path)) {
    if (!need && !dryRun) removeFolder(folder);
    return { path, ...(need && { kept: need }) };
  }
  const kind = gitEntryIn(folder);
  if (!kind) return { path, kept: "it is not a git worktree" };
  const branch = await git(root, folder, ["branch", "--show-current"]) || undefined;
  if (need) return { path, branch, kept: need };

  const owner = await ownerOf(root, folder);
  if (kind === "folder" && branch) await syncClone(root, owner, folder, branch);
  const unsaved = await workOnlyIn(root, (await repositoryAt(root, owner)).top, folder);
  if (unsaved) return { path, branch, kept: unsaved };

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
  await discardCheckout(root, owner, folder);
  if (temporary) await tryGit(root, owner, ["branch", "-D", branch!]);
  return { path, branch };
}

/** The checkout that work is merged into: the project, or the repository nested in it. */
async function ownerOf(root: string, worktree: string): Promise<string> {
  const borrowed = readText(join(worktree, ".git/objects/info/alternates"))?.trim();
  const repository = borrowed ? dirname(borrowed) : (await gitFolders(root, worktree)).common;
  const own = await tryGit(root, ".", ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  if (own.stdout === repository) return ".";
  // A submodule keeps its history elsewhere, and records where its files are.
  const files = await tryGit(root, repository, ["config", "--local", "core.worktree"]);
  return relative(root, files.ok ? join(repository, files.stdout) : dirname(repository));
}
