// Questions put to a repository's history.
import {
  commitOf,
  CONFIG_FILE,
  gitPaths,
  INCLUDE_FILE,
  MaestroError,
  STATUS,
  tryGit,
} from "../../../engine/pack.ts";
import type { Repo } from "./repos.ts";

export const LIVING_DOCS = ["docs/architecture.md", "docs/technical", "docs/functional"];

/** What Maestro and its installer write. Changing these is not changing the product. */
const NOT_PRODUCT = [
  ".maestro",
  CONFIG_FILE,
  INCLUDE_FILE,
  ".mcp.json",
  ".agents",
  ".claude",
  ".codex",
  ".cursor",
  ".gemini",
  ".github/agents",
  ".github/hooks",
  ".github/mcp.json",
  ".opencode",
  "docs/codebase-map.md",
  ...LIVING_DOCS,
  "docs/features",
];

export const PRODUCT_PATHS = ["--", ".", ...NOT_PRODUCT.map((path) => `:(exclude)${path}`)];

/** The same, with the rest of the repository, when the project is one folder of it. */
export const WHOLE_PRODUCT = PRODUCT_PATHS.map((path) => path === "." ? ":/" : path);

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

/** The files that differ between two commits, from the top; `undefined` when this clone lacks one of them. */
export async function changedFiles(
  root: string,
  folder: string,
  [from, to]: [string, string],
  paths = PRODUCT_PATHS,
): Promise<string[] | undefined> {
  if (from === to) return [];
  const diff = [
    "diff",
    "--name-only",
    "--no-renames",
    "--no-relative",
    "--ignore-submodules=none",
    "-z",
    "--end-of-options",
  ];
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

/** The paths with uncommitted changes; `options` go to `git status`. */
export async function uncommitted(root: string, folder: string, options: string[] = []): Promise<string[]> {
  const status = [...STATUS, "--untracked-files=normal", ...options];
  return (await gitPaths(root, folder, status)).map((line) => line.slice(3));
}
