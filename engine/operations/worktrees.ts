/**
 * Removing the worktrees that hold no work of their own.
 *
 * @module
 */
import { dirname, join, relative } from "pathe";
import { Driver } from "../driver.ts";
import { git, tryGit } from "../host/git.ts";
import { isCheckout, WORKTREES } from "../host/worktree.ts";
import type { Project } from "../store/project.ts";
import { describeError } from "../workflow/errors.ts";

export interface Cleaned {
  path: string;
  branch?: string;
  /** Why it stays. Without it, the worktree is removed. */
  kept?: string;
}

/** Removes each worktree that is merged, clean and used by no live run. Gives the fate of every one. */
export async function cleanWorktrees(project: Project, { dryRun = false } = {}): Promise<Cleaned[]> {
  const paths = project.files.list(WORKTREES).map((name) => `${WORKTREES}/${name}`);
  const users = paths.length ? await usersOfWorktrees(project) : new Map<string, string>();
  const fates: Cleaned[] = [];
  for (const path of paths) {
    try {
      fates.push(await clean(project.root, path, users.get(path), dryRun));
    } catch (error) {
      fates.push({ path, kept: describeError(error) });
    }
  }
  return fates;
}

async function usersOfWorktrees(project: Project): Promise<Map<string, string>> {
  const users = new Map<string, string>();
  for (const slug of project.slugs()) {
    await new Driver(project, slug).read(({ state }) => {
      if (state.run.status !== "running") return;
      for (const { worktree } of Object.values(state.steps)) if (worktree) users.set(worktree.path, slug);
    });
  }
  return users;
}

async function clean(
  root: string,
  path: string,
  user: string | undefined,
  dryRun: boolean,
): Promise<Cleaned> {
  const folder = join(root, path);
  if (!isCheckout(folder)) return { path, kept: "it is not a git worktree" };
  const branch = await git(root, folder, ["branch", "--show-current"]) || undefined;
  if (user) return { path, branch, kept: `the run "${user}" is still live` };

  const changes = await git(root, folder, ["status", "--porcelain", "--untracked-files=normal"]);
  if (changes) {
    const names = changes.split("\n").map((line) => line.slice(3));
    const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
    return { path, branch, kept: `it has uncommitted changes (${names.slice(0, 3).join(", ")}${more})` };
  }

  const owner = await ownerOf(root, folder);
  const tip = await git(root, folder, ["rev-parse", "HEAD"]);
  const ahead = Number(await git(root, owner, ["rev-list", "--count", `HEAD..${tip}`]));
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
  // A branch that the workflow named may be one that people use.
  if (branch?.startsWith("maestro/")) await tryGit(root, owner, ["branch", "-d", branch]);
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
