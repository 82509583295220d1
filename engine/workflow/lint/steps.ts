/** The rules of each type of step that its schema cannot state. @module */
import { escapeGlob } from "../wildcard.ts";
import {
  COMMAND_CHECK,
  type InterviewNode,
  isTask,
  type MapNode,
  type ParallelNode,
  type ScriptNode,
} from "../plan.ts";
import type { DocumentPath } from "../problem.ts";
import { basename, dirname, join } from "pathe";
import { projectPath } from "../../base/paths.ts";
import { entryCommand, findSkill } from "../skills.ts";
import { SKILL_FOLDERS } from "../sources.ts";
import { escapeTemplate } from "../templates/template.ts";
import type { NodeSite, Unit } from "../compiler/unit.ts";
import { lintCommand, lintCommandLines } from "./commands.ts";
import { lintInstalled, skillNames } from "./installed.ts";

export function lintSteps(unit: Unit): void {
  const phases = new Set(unit.workflow.phases?.map(({ id }) => id));
  lintDistinct(unit, unit.workflow.phases, ["phases"], "dup-id", "phase");
  for (const site of unit.sites) {
    const { node, path, scope } = site;
    if (node.phase !== undefined && !phases.has(node.phase)) {
      const message = `Phase "${node.phase}" is not declared under "phases"`;
      unit.error("undeclared-phase", message, [...path, "phase"], unit.meant(node.phase, phases));
    }
    if (scope.kind === "branch" && (node.type === "parallel" || node.type === "interview")) {
      const message = `A branch cannot hold a step of type "${node.type}": move it into a subworkflow`;
      unit.error("branch-bad-type", message, [...path, "type"]);
    }
    if (node.type === "gate") {
      lintDistinct(unit, node.options, [...path, "options"], "gate-dup-options", "option");
    } else if (node.type === "parallel") lintParallel(unit, node, path);
    else if (node.type === "interview") lintInterview(unit, node, path);
    else if (node.type === "script") resolveScript(unit, site as NodeSite<ScriptNode>);
    else if (node.type === "map") lintOver(unit, node, path);
    for (const [index, check] of (isTask(node) && node.checks || []).entries()) {
      if (check.call !== COMMAND_CHECK) continue;
      lintCommand(unit, check.with.run as string[] ?? [], [...path, "checks", index, "run"]);
    }
    lintArtifact(unit, site);
    widenCache(unit, site);
  }
  lintInstalled(unit);
}

function lintDistinct(
  unit: Unit,
  items: { id: string }[] | undefined,
  path: DocumentPath,
  code: string,
  noun: string,
): void {
  const seen = new Set<string>();
  items?.forEach(({ id }, index) => {
    if (id && seen.has(id)) {
      unit.error(code, `Another ${noun} is already named "${id}"`, [...path, index, "id"]);
    }
    seen.add(id);
  });
}

function lintParallel(unit: Unit, { branches }: ParallelNode, path: DocumentPath): void {
  lintDistinct(unit, branches, [...path, "branches"], "dup-id", "branch");
  branches.forEach(({ id }, index) => {
    if (!/[[\]/\\]/.test(id)) return;
    const message = "A branch's id is part of step paths, so it cannot hold a slash or a bracket";
    unit.error("bad-id", message, [...path, "branches", index, "id"]);
  });
}

/** No attempt could prove such an artifact. */
function lintArtifact(unit: Unit, { node, path }: NodeSite): void {
  for (const artifact of "artifact" in node ? [node.artifact ?? []].flat() : []) {
    const reason = artifact.includes("*")
      ? "is one file's name, and no glob: list each file"
      : !projectPath(artifact) && "must be in the project: give a path from its root";
    if (reason) unit.warn("bad-artifact", `The artifact "${artifact}" ${reason}`, [...path, "artifact"]);
  }
}

/** Such text would be taken for one file's path, and the map would quietly do nothing useful. */
function lintOver(unit: Unit, { over }: MapNode, path: DocumentPath): void {
  if (typeof over !== "string" || /[*?[{]/.test(over)) return;
  if (/^\d+$/.test(over) && !unit.sources.list(".").includes(over)) {
    return unit.warn("bad-over", `"${over}" is read as the path of one file, not as a count: write a list`, [
      ...path,
      "over",
    ]);
  }
  const name = Object.hasOwn(unit.workflow.inputs, over) ? `inputs.${over}` : over;
  const isFolder = over.endsWith("/") || unit.sources.list(over).length > 0;
  if (
    !isFolder && /^(?:inputs|steps|config|loop)\.[\w.-]+$/.test(name) && unit.sources.read(over) === undefined
  ) {
    const message = `"${over}" is read as the path of one file: write \${${name}}`;
    return unit.warn("bad-over", message, [...path, "over"]);
  }
  if (!isFolder && !over.includes(",")) return;
  const meant = isFolder ? over.replace(/\/*$/, "/*") : `[${over}]`;
  unit.error("bad-over", `"over" is a list, a lone placeholder or a glob: write ${meant}`, [...path, "over"]);
}

function lintInterview(unit: Unit, node: InterviewNode, path: DocumentPath): void {
  lintDistinct(unit, node.sections, [...path, "sections"], "interview-dup-sections", "section");
  if (node.sections && node.questions_artifact) {
    const message = 'An interview has "sections" or "questions_artifact", not both';
    unit.error("interview-multiple-sources", message, [...path, "questions_artifact"], { atKey: true });
  } else if (
    !node.sections && !node.questions_artifact && !unit.refused(path, "sections", "questions_artifact")
  ) {
    unit.error("interview-no-source", 'An interview step needs "sections" or "questions_artifact"', path);
  }
}

/** Checks that a script says what to run, and fills `run` and `cwd` in from its skill. */
function resolveScript(unit: Unit, { node, path }: NodeSite<ScriptNode>): void {
  const at = [...path, "skill"];
  if (node.command || node.setup || node.paths) return lintCommandLines(unit, node, path);
  if (node.skill === undefined) {
    if (!node.run && !unit.refused(path, "run", "skill", "command", "setup")) {
      unit.error("missing-key", 'A script step needs "run", "command" or "skill"', path);
    }
    return lintCommand(unit, node.run ?? [], [...path, "run"]);
  }
  if (node.run || node.cwd) {
    const key = node.run ? "run" : "cwd";
    const message =
      `A script with "skill" has no "${key}": the skill's entry_script runs in the skill's folder`;
    return unit.error("run-and-skill", message, [...path, key], { atKey: true });
  }
  const skill = findSkill(node.skill, unit.sources);
  if (!skill) {
    const message = `Cannot find skill "${node.skill}" in ${SKILL_FOLDERS.join(", ")}`;
    return unit.error("unknown-skill", message, at, unit.meant(node.skill, skillNames(unit)));
  }
  if (skill.scriptFault) {
    const message = `The front matter of ${skill.directory}/SKILL.md is broken. ${skill.scriptFault}`;
    return unit.error("skill-no-script", message, at);
  }
  if (!skill.entryScript) {
    return unit.error(
      "skill-no-script",
      `Skill "${node.skill}" has no entry_script: use it in an agent step`,
      at,
    );
  }
  const script = join(skill.directory, skill.entryScript);
  if (!unit.sources.list(dirname(script)).includes(basename(script))) {
    unit.warn("skill-no-script", `The entry_script of skill "${node.skill}" is missing: ${script}`, at);
  }
  node.run = entryCommand(skill.entryScript).map(escapeTemplate);
  node.cwd = escapeTemplate(skill.directory);
}

/** A cached step also reads the folder of its skill. */
function widenCache({ sources }: Unit, { node }: NodeSite): void {
  if (!isTask(node) || !node.cache) return;
  const { reads } = node.cache;
  const skill = "skill" in node && node.skill && findSkill(node.skill, sources);
  node.cache.reads = skill ? [...reads, `${escapeTemplate(escapeGlob(skill.directory))}/**`] : reads;
}
