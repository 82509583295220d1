// Questions put to a repository's history.
import { commitOf, git, MaestroError, tryGit } from "../../../engine/pack.ts";
import type { Repo } from "./repos.ts";

/** What Maestro and its installer write. Changing these is not changing the product. */
const NOT_PRODUCT = [
  ".maestro",
  "maestro.config.yaml",
  ".mcp.json",
  ".agents",
  ".claude",
  ".codex",
  ".cursor",
  "docs/codebase-map.md",
  "docs/architecture.md",
  "docs/technical",
  "docs/functional",
  "docs/features",
];

export const PRODUCT_PATHS = ["--", ".", ...NOT_PRODUCT.map((path) => `:(exclude)${path}`)];

export function short(commit: string): string {
  return commit.slice(0, 10);
}

/** @throws {MaestroError} If the folder is no repository, or has no commit. */
export async function headOf(root: string, { path }: Repo): Promise<string> {
  const head = await commitOf(root, path, "HEAD");
  if (head) return head;
  throw new MaestroError(
    "setup",
    `${path === "." ? "The project" : path} is not a git repository with a commit`,
    'Run "git init" there if need be, and make a first commit',
  );
}

/** The files that differ between two commits; `undefined` when this clone lacks one of them. */
export async function changedFiles(
  root: string,
  folder: string,
  [from, to]: [string, string],
  paths = PRODUCT_PATHS,
): Promise<string[] | undefined> {
  if (from === to) return [];
  const diff = ["diff", "--name-only", "--no-renames", "--relative", "-z", "--end-of-options"];
  const { ok, stdout } = await tryGit(root, folder, [...diff, from, to, ...paths]);
  return ok ? stdout.split("\0").filter(Boolean) : undefined;
}

export async function sameProduct(
  root: string,
  folder: string,
  one: string,
  other: string,
): Promise<boolean> {
  return (await changedFiles(root, folder, [one, other]))?.length === 0;
}

export async function isAncestor(
  root: string,
  folder: string,
  older: string,
  newer: string,
): Promise<boolean> {
  return (await tryGit(root, folder, ["merge-base", "--is-ancestor", "--end-of-options", older, newer])).ok;
}

/** The paths with uncommitted changes; `options` go to `git status`. */
export async function uncommitted(root: string, folder: string, options: string[] = []): Promise<string[]> {
  const status = ["status", "--porcelain", "--no-renames", "--untracked-files=normal", "-z", ...options];
  return (await git(root, folder, status)).split("\0").filter(Boolean).map((line) => line.slice(3));
}

/** The first few paths, for a message. */
export function someOf(paths: string[]): string {
  return paths.slice(0, 5).join(", ") + (paths.length > 5 ? ` and ${paths.length - 5} more` : "");
}
