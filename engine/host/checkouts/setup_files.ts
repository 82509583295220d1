/**
 * What a checkout's setup makes, such as `.venv`, is no part of the work, even if the repository does not ignore it.
 *
 * @module
 */
import { join } from "pathe";
import { gitFolders, gitPaths, NO_FILE } from "../git.ts";
import { appendText, readThroughGit } from "./copy.ts";

/** Git cannot ignore a loose file in one worktree alone, so those are listed here, in its own folder. */
const LIST = "MAESTRO_SETUP_FILES";

/** Runs `setUp`, and sets aside what it adds to the checkout whose top is `folder`. */
export async function settingUp<T>(root: string, folder: string, setUp: () => Promise<T>): Promise<T> {
  const listing = [
    "-c",
    `core.excludesFile=${NO_FILE}`,
    "ls-files",
    "-zo",
    "--exclude-standard",
    "--directory",
  ];
  const before = new Set(await gitPaths(root, folder, listing));
  const result = await setUp();
  const made = (await gitPaths(root, folder, listing)).filter((path) => !before.has(path));
  for (const path of made.filter((path) => path.endsWith("/"))) {
    await appendText(root, join(folder, path, ".gitignore"), "\n*\n");
  }
  const files = made.filter((path) => !path.endsWith("/"));
  if (files.length) await appendText(root, await listOf(root, folder), `${files.join("\n")}\n`);
  return result;
}

/** The loose files that a checkout's setup left. */
export async function setupFiles(root: string, folder: string): Promise<string[]> {
  return (await readThroughGit(root, await listOf(root, folder))).split("\n");
}

async function listOf(root: string, folder: string): Promise<string> {
  return join((await gitFolders(root, folder)).own, LIST);
}
