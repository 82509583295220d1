import { normalize, relative, resolve } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { isWithin } from "../environment.ts";
import { tryGit } from "../git.ts";

/** The repository that a checkout is made of. */
export interface Repository {
  /** The folder that was asked for, relative to the project. */
  repo: string;
  /** The absolute top of the user's checkout. */
  top: string;
  /** The way from the top to `repo`; empty at the top. */
  prefix: string;
}

/** @throws {MaestroError} If the folder is in no repository, or outside the project. */
export async function repositoryAt(root: string, folder: string): Promise<Repository> {
  const repo = relative(root, resolve(root, folder)) || ".";
  const advice = 'Run "git init" there, or change the step\'s "repo_path" input';
  const found = await tryGit(root, repo, ["rev-parse", "--show-toplevel", "--show-prefix"]);
  if (!found.ok) {
    throw new MaestroError("setup", `Cannot make a worktree of "${repo}": ${found.stderr}`, advice);
  }
  const [shown, prefix = ""] = found.stdout.split("\n");
  const top = normalize(shown);
  if (!isWithin(root, resolve(root, repo)) || !(isWithin(root, top) || isWithin(top, root))) {
    throw new MaestroError("setup", `Cannot make a worktree of "${repo}": it is outside the project`);
  }
  return { repo, top, prefix: prefix.replace(/\/$/, "") };
}
