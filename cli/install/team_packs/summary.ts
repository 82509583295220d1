// What a person should know of a team pack before trusting it.
import { isValues, type Json } from "../../../engine/base/json.ts";
import { commandLine } from "../../../engine/run/tasks/launch.ts";
import { SCENARIO_ENDING } from "../../../engine/simulation/scenario_file.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { parseSkill } from "../../../engine/workflow/skills.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { settingsIn } from "../../../engine/workflow/config.ts";
import type { PackOrigin, TeamPack } from "./team_pack.ts";

export interface PackSummary extends PackOrigin {
  name: string;
  version: string;
  /** The version that it replaces. */
  previous?: string;
  /** What its workflows, overlays, skills and settings would run. */
  runs: string[];
  /** Those of them that the version before did not. */
  new_runs: string[];
  /** Its files that differ from the version before. */
  changes: { path: string; status: "added" | "changed" | "removed" }[];
}

export function summarizePack(pack: TeamPack, before: TeamPack | undefined): PackSummary {
  const [runs, known] = [runsOf(pack), before ? runsOf(before) : []];
  const paths = before ? [...new Set(Object.keys({ ...before.files, ...pack.files }))].sort() : [];
  return {
    name: pack.name,
    version: pack.version,
    ...pack.origin,
    previous: before?.version,
    runs,
    new_runs: runs.filter((run) => !known.includes(run)),
    changes: paths.filter((path) => before?.files[path] !== pack.files[path]).map((path) => ({
      path,
      status: !(path in pack.files) ? "removed" : path in before!.files ? "changed" : "added",
    })),
  };
}

export function describePack(
  { name, version, previous, source, commit, runs, new_runs, changes }: PackSummary,
): string[] {
  const versions = previous && previous !== version ? `${previous} -> ${version}` : version;
  return [
    `Pack ${name} ${versions} from ${source} (${commit ? `commit ${commit.slice(0, 12)}` : "in no commit"})`,
    ...changes.map(({ path, status }) => `  ${status.padEnd(8)}${path}`),
    runs.length ? "  Installing runs nothing. When you use it, it can run:" : "  It names no program to run.",
    ...runs.map((run) => `    ${run}${previous && new_runs.includes(run) ? " (new)" : ""}`),
  ];
}

function runsOf({ files, config }: TeamPack): string[] {
  const inFiles = Object.entries(files).flatMap(([path, text]) => {
    if (path.startsWith("scripts/") || /^skills\/.*\/scripts\//.test(path) || text.startsWith("#!")) {
      return path;
    }
    if (path.endsWith("/SKILL.md")) {
      const { entryScript, fields } = parseSkill(text);
      const commands = [...entryScript ? [entryScript] : [], ...commandsIn(fields.hooks)];
      return commands.map((command) => `${path}: ${command}`);
    }
    if (!/^(?:workflows|overlays)\/.*\.(?:ya?ml|json)$/i.test(path) || SCENARIO_ENDING.test(path)) return [];
    return commandsIn(readDocument(path, text).value).map((command) => `${path}: ${command}`);
  });
  // Any setting may end up in a command, through a placeholder.
  const inConfig = settingsIn(config).filter(([key]) => !/^(?:defaults|models|memory|limits)\./.test(key));
  return [...new Set([...inFiles, ...inConfig.map(([key, value]) => `config ${key}: ${toText(value)}`)])];
}

/** The value of each `run`, `command` or `setup` key, in any dialect and at any depth. */
function commandsIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  return Object.entries(isValues(value) ? value : {}).flatMap(([key, inner]) => {
    if (!["run", "command", "setup"].includes(key) || isValues(inner)) return commandsIn(inner);
    return Array.isArray(inner) ? commandLine(inner.map(toText)) : toText(inner);
  });
}
