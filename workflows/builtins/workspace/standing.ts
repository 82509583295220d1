// Where each checkout stands against its upstream.
import { commitOf, git, tryGit } from "../../../engine/pack.ts";
import { headOf, PRODUCT_PATHS, uncommitted } from "./history.ts";
import type { Repo } from "./repos.ts";

export type RepoStanding = Repo & {
  state: "current" | "ahead" | "behind" | "diverged" | "detached" | "no-upstream";
  branch: string;
  head: string;
  /** The upstream's commit, as last fetched. */
  upstream: string | null;
  dirty: boolean;
  /** The commit that is checked out, when `head` is a base instead. */
  checkout?: string;
};

/** @param base A commit to work from, in place of the one that is checked out. */
export async function repoStanding(root: string, repo: Repo, base?: string): Promise<RepoStanding> {
  const head = await headOf(root, repo);
  const [branch, upstream = null, changes] = await Promise.all([
    git(root, repo.path, ["branch", "--show-current"]),
    commitOf(root, repo.path, "@{upstream}"),
    uncommitted(root, repo.path, PRODUCT_PATHS),
  ]);
  const facts = { ...repo, branch, head, upstream, dirty: changes.length > 0 };
  if (base) return { ...facts, head: base, checkout: head, upstream: null, state: "current" };
  if (!branch) return { ...facts, state: "detached" };
  if (!upstream) return { ...facts, state: "no-upstream" };
  if (upstream === head) return { ...facts, state: "current" };
  const shared = (await tryGit(root, repo.path, ["merge-base", head, upstream])).stdout;
  return { ...facts, state: shared === head ? "behind" : shared === upstream ? "ahead" : "diverged" };
}

export function canAdvance({ state, dirty }: RepoStanding): boolean {
  return state === "behind" && !dirty;
}

/** The remote that the checked-out branch follows, if any. */
export async function remoteOf(root: string, { path }: Repo): Promise<string | undefined> {
  const branch = (await tryGit(root, path, ["branch", "--show-current"])).stdout;
  const remote = branch && (await tryGit(root, path, ["config", `branch.${branch}.remote`])).stdout;
  return remote && remote !== "." ? remote : undefined;
}
