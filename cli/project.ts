import { findRoot, Project } from "../engine/store/project.ts";
import { REPOS_FOLDER } from "../workflows/builtins/repos_folder.ts";

/** A project whose packs are loaded only when a call needs them. */
export function openProject(root: string): Project {
  return new Project(root, async () => (await import("./packs.ts")).PACKS);
}

export function rootAround(folder: string): string {
  return findRoot(folder, REPOS_FOLDER);
}
