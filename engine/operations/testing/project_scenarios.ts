import { SCENARIO_ENDING } from "../../simulation/scenario_file.ts";
import type { Project } from "../../store/project.ts";
import { PACK_MANIFEST, SKILL_FOLDERS } from "../../workflow/sources.ts";

const NOT_SOURCES = new Set([".git", ".maestro", "node_modules"]);
/** What marks another repository, a Python environment or a build's output. */
const FOREIGN_MARKS = new Set([".git", "pyvenv.cfg", "CACHEDIR.TAG"]);

/** The scenario files anywhere in the project but `.maestro/`. Other tools' `*.test.yaml` have no `scenarios`. */
export function scenarioFilesIn({ root, files }: Project): string[] {
  const found: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    const entries = entriesOf(`${root}/${folder}`);
    if (folder && entries.some(({ name }) => FOREIGN_MARKS.has(name))) continue;
    // A team pack's scenarios mean something only once it is installed.
    if (entries.some(({ name }) => name === PACK_MANIFEST)) continue;
    for (const { name, isDirectory } of entries) {
      if (isDirectory && !NOT_SOURCES.has(name)) folders.push(`${folder}${name}/`);
      else if (SCENARIO_ENDING.test(name) && !isSkillsExample(folder, name)) found.push(folder + name);
    }
  }
  return found.filter((file) => /^(?:\s*\{.*?)?["']?scenarios["']?\s*:/ms.test(files.read(file) ?? ""))
    .sort();
}

/** Of a skill's files, only `workflow.yaml` is a workflow of the project's. */
function isSkillsExample(folder: string, name: string): boolean {
  return SKILL_FOLDERS.some((skills) => folder.startsWith(`${skills}/`)) && !name.startsWith("workflow.");
}

function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    // A folder that cannot be read, such as a container's data, must not hide the rest.
    return [];
  }
}
