/**
 * Asking whether git has a copy of a file. Writing such a file would make `stash pop` or `checkout` fail.
 *
 * @module
 */
import { tryGit } from "../host/git.ts";
import type { Project } from "../store/project.ts";

/** @param since When the files can first have been committed, which spares git the older history. */
export async function heldByGit(
  project: Project,
  paths: string[],
  since: string,
): Promise<{ stashed: Set<string>; committed: Set<string> }> {
  if (!paths.length) return { stashed: new Set(), committed: new Set() };
  return {
    stashed: await stashedFiles(project, paths),
    committed: await filesIn(project, paths, ["--branches", "--remotes", `--since=${since}`]),
  };
}

/** The untracked files, in the folders of `paths`, that any stash holds. */
export async function stashedFiles(project: Project, paths: string[]): Promise<Set<string>> {
  // The third parent of a stash holds them.
  const stashes = (await ask(project, ["log", "-g", "--format=%P", "refs/stash", "--"])).split("\n");
  const untracked = stashes.flatMap((parents) => parents.split(" ").slice(2));
  return untracked.length ? await filesIn(project, paths, untracked) : new Set();
}

async function filesIn(project: Project, paths: string[], revisions: string[]): Promise<Set<string>> {
  const folders = new Set(paths.map((path) => path.slice(0, path.lastIndexOf("/"))));
  const args = ["log", "-z", "--format=", "--name-only", "--relative", "--diff-filter=AM", "--no-renames"];
  return new Set((await ask(project, [...args, "--root", ...revisions, "--", ...folders])).split("\0"));
}

/** The files in a folder that git is known not to track. */
export async function untrackedIn(project: Project, folder: string): Promise<string[]> {
  return (await ask(project, ["ls-files", "-z", "--others", "--", folder])).split("\0").filter(Boolean);
}

export async function isTracked(project: Project, path: string): Promise<boolean> {
  return await ask(project, ["ls-files", "--", path]) !== "";
}

/** Of some files, those that nothing has touched since git checked them out. */
export async function writtenByGit(project: Project, paths: string[]): Promise<string[]> {
  if (!paths.length) return [];
  const tracked = (await ask(project, ["ls-files", "-z", "--", ...paths])).split("\0");
  const touched = await ask(project, ["diff-files", "-z", "--name-only", "--relative", "--", ...paths]);
  return paths.filter((path) => tracked.includes(path) && !touched.split("\0").includes(path));
}

/** Outside a repository, or without git, the answer is nothing. */
async function ask({ root }: Project, args: string[]): Promise<string> {
  const result = await tryGit(root, ".", args).catch(() => undefined);
  return result?.ok ? result.stdout : "";
}
