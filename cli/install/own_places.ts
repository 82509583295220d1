import type { Files } from "../../engine/run/world.ts";
import { SKILL_FOLDERS } from "../../engine/workflow/sources.ts";
import type { Manifest } from "./manifest.ts";

/**
 * Names the wanted files and none of the user's: each by its path, a skill by its folder, and a folder of skills as
 * one while the user has none there. Folders end in `/`.
 */
export function ownPlaces(files: Files, installed: Manifest | undefined, wanted: string[]): string[] {
  const ours = new Set([...wanted, ...Object.keys(installed?.files ?? {})].map(skillOrFile));
  const allOurs = SKILL_FOLDERS.map((folder) => `${folder}/`)
    .filter((folder) => files.list(folder).every((name) => ours.has(`${folder}${name}/`)));
  const places = wanted.map((path) => allOurs.find((folder) => path.startsWith(folder)) ?? skillOrFile(path));
  return [...new Set(places)].sort();
}

function skillOrFile(path: string): string {
  const isSkill = SKILL_FOLDERS.some((folder) => path.startsWith(`${folder}/`));
  return isSkill ? `${path.split("/", 3).join("/")}/` : path;
}
