/**
 * Copying between checkouts. Git's own shell does it: the binary may not read a repository's files above the
 * project, nor a `.git` that lies elsewhere.
 *
 * @module
 */
import { unlessMissing } from "../../store/disk.ts";
import { git } from "../git.ts";

function inGitShell(root: string, script: string, args: string[], input?: string): Promise<string> {
  // The user's PATH may lack these tools, or on Windows have another `tar` first.
  const alias = `alias.copy=!f() { PATH=/usr/bin:/bin:$PATH; ${script}; }; f`;
  return git(root, ".", ["-c", alias, "copy", ...args], { input });
}

/** Copies files and folders to the same paths under `to`, with their modes and links. Both are absolute. */
export async function copyPaths(root: string, from: string, to: string, paths: string[]): Promise<void> {
  if (!paths.length) return;
  const script = '(cd "$1" && tar -cf - --null -T -) | (cd "$2" && tar -xf -)';
  await inGitShell(root, script, [from, to], paths.map((path) => `./${path}\0`).join(""));
}

/** Adds to a folder the files that it lacks of another, if there is one. */
export async function copyMissing(root: string, from: string, to: string): Promise<void> {
  await inGitShell(root, '[ ! -d "$1" ] || { mkdir -p "$2" && { cp -RLn "$1/." "$2" || :; }; }', [from, to]);
}

/** Moves to a folder what it lacks of another, if there is one, even from another disk. Hidden names stay. */
export async function moveMissing(root: string, from: string, to: string): Promise<void> {
  const script =
    'mkdir -p "$2" && for path in "$1"/*; do [ ! -e "$path" ] || [ -e "$2/${path##*/}" ] || mv "$path" "$2" || exit; done';
  await inGitShell(root, script, [from, to]);
}

/** Empty if there is no such file. */
export function readThroughGit(root: string, path: string, maxBytes?: number): Promise<string> {
  return inGitShell(root, `[ ! -f "$1" ] || ${maxBytes ? `head -c ${maxBytes}` : "cat"} "$1"`, [path]);
}

export async function appendText(root: string, path: string, text: string): Promise<void> {
  await inGitShell(root, 'cat >> "$1"', [path], text);
}

export async function isPresent(root: string, path: string): Promise<boolean> {
  return await inGitShell(root, '[ ! -e "$1" ] || echo yes', [path]) !== "";
}

export async function namesIn(root: string, folder: string): Promise<string[]> {
  return (await inGitShell(root, 'ls -A "$1"', [folder])).split("\n").filter(Boolean);
}

export function removeFolder(folder: string): void {
  unlessMissing(() => Deno.removeSync(folder, { recursive: true }));
}
