// Acceptance tests live in the run's folder, which is inside the project and is committed with it.
import type { Files } from "../../../run/world.ts";
import type { Builtin } from "../../builtin.ts";

/** Names that common runners collect wherever they find them. */
const COLLECTED = /^(tests?|__tests__|conftest\.py)$|^test[-_.]|[-_.](test|spec)\.\w+$/i;

export const hiddenFromRunners: Builtin = ({ folder }, { files }) => ({
  outputs: {},
  complaints: collected(files, String(folder)).map((path) =>
    `${path} would be picked up by the project's own test command: rename it, without "test" or "spec"`
  ),
});

function collected(files: Files, folder: string): string[] {
  return files.list(folder).filter((name) => !/^(\.|node_modules$|__pycache__$)/.test(name))
    .flatMap((name) => COLLECTED.test(name) ? [`${folder}/${name}`] : collected(files, `${folder}/${name}`));
}
