/**
 * Files that the offline page opens one by one. A browser tells only their names, so the page gives each a place
 * in which the others find it.
 *
 * @module
 */
import { PACKAGE_WORKFLOWS } from "../../../engine/workflow/sources.ts";
import { filesCalledIn } from "../../workspace.ts";
import { baseName } from "../parts/words.ts";
import { createFile, useProject } from "../project.ts";

/** Gives its path, or nothing if a file of that name is open already. */
export function addLooseFile(name: string, text: string): string | undefined {
  const paths = (): string[] => Object.keys(useProject.getState().drafts);
  if (paths().some((path) => baseName(path) === name)) return undefined;
  // There it is found by its id. One that is called by a path moves to that path.
  createFile(`${PACKAGE_WORKFLOWS}/${name}`, text, text);
  useProject.setState(({ drafts }) => {
    const called = Object.values(drafts).flatMap(({ text }) => filesCalledIn(text));
    const placed = (path: string): string =>
      called.includes(path)
        ? path
        : called.find((one) => baseName(one) === baseName(path) && !drafts[one]) ?? path;
    return {
      drafts: Object.fromEntries(Object.entries(drafts).map(([path, draft]) => [placed(path), draft])),
    };
  });
  return paths().find((path) => baseName(path) === name);
}
