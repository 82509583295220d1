import { resolve } from "pathe";
import { MaestroError } from "../base/errors.ts";
import { toolPath, WINDOWS } from "./environment.ts";

export const NO_FILE = WINDOWS ? "NUL" : "/dev/null";

/** Settings that keep git from starting other programs, or anything that outlives the call. */
const SETTINGS = [
  `core.hooksPath=${NO_FILE}`,
  "core.fsmonitor=false",
  "core.ignoreStat=false",
  "core.quotePath=false",
  "gc.auto=0",
  "log.showSignature=false",
  "maintenance.auto=false",
  "protocol.ext.allow=never",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

/** Set while git runs a hook, these would send the call to another repository. */
const REDIRECTS = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|EXTERNAL_DIFF)$/;

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
}

export interface GitResult {
  ok: boolean;
  /** Without its last line break. */
  stdout: string;
  stderr: string;
}

/**
 * Runs git in `folder` (absolute, or relative to the project at `root`) with hooks off and no prompts.
 *
 * @throws {MaestroError} If git is not installed.
 */
export async function tryGit(
  root: string,
  folder: string,
  args: string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !REDIRECTS.test(name) && name.toUpperCase() !== "PATH");
  const env = {
    ...Object.fromEntries(inherited),
    PATH: toolPath(root),
    GIT_EDITOR: ":",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    LC_ALL: "C",
    ...options.env,
  };
  try {
    const child = new Deno.Command("git", {
      args: ["--no-pager", ...SETTINGS, "-C", folder, ...args],
      cwd: root,
      clearEnv: true,
      env,
      stdin: options.input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    // Git may stop reading when it fails, and then says why.
    const fed = options.input !== undefined &&
      new Blob([options.input]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ success, stdout, stderr }] = await Promise.all([child.output(), fed]);
    const decoder = new TextDecoder();
    return {
      ok: success,
      stdout: decoder.decode(stdout).replace(/\r?\n$/, ""),
      stderr: decoder.decode(stderr).trim(),
    };
  } catch (cause) {
    if (!(cause instanceof Deno.errors.NotFound)) throw cause;
    throw new MaestroError("setup", "Cannot find git", "Install git and put it on PATH", { cause });
  }
}

/**
 * Like {@linkcode tryGit}, giving what git printed.
 *
 * @throws {MaestroError} With git's own words, if it fails.
 */
export async function git(
  root: string,
  folder: string,
  args: string[],
  options?: GitOptions,
): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(root, folder, args, options);
  if (ok) return stdout;
  if (/not a git repository: .*\/worktrees\//.test(stderr)) {
    throw new MaestroError(
      "setup",
      `The worktree "${folder}" has lost its repository, as when the project is moved`,
      `Its work is intact. In that repository, run: git worktree repair "${resolve(root, folder)}"`,
    );
  }
  const verb = args.find((word) => /^[a-z][a-z-]*$/.test(word));
  throw new MaestroError("setup", `git ${verb} failed in "${folder}": ${stderr || stdout}`);
}

/** The commit that a branch, tag or hash names, if any. */
export async function commitOf(root: string, folder: string, name: string): Promise<string | undefined> {
  const found = await tryGit(root, folder, [
    "rev-parse",
    "-q",
    "--verify",
    "--end-of-options",
    `${name}^{commit}`,
  ]);
  return found.ok ? found.stdout : undefined;
}

/** The entries that a command with `-z` lists. */
export async function gitPaths(root: string, folder: string, args: string[]): Promise<string[]> {
  return (await git(root, folder, args)).split("\0").filter(Boolean);
}

/** The absolute folders in which git keeps one checkout's own data, and what all worktrees share. */
export async function gitFolders(root: string, folder: string): Promise<{ own: string; common: string }> {
  const asked = ["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"];
  const [own, common] = (await git(root, folder, asked)).split("\n");
  return { own, common };
}

export async function isAncestor(
  root: string,
  folder: string,
  older: string,
  newer: string,
): Promise<boolean> {
  return (await tryGit(root, folder, ["merge-base", "--is-ancestor", "--end-of-options", older, newer])).ok;
}
