// Tries an install before it is made, so that it is refused while nothing has changed.
import { sourcesOf } from "../../engine/operations/compile.ts";
import { findScenarioFiles, ScenarioRunner } from "../../engine/operations/testing/scenarios.ts";
import { validateWorkflows } from "../../engine/operations/validate.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Project } from "../../engine/store/project.ts";
import { workflowFiles } from "../../engine/workflow/locate.ts";
import { overlayFiles } from "../../engine/workflow/overlays/overlay.ts";
import type { Problem } from "../../engine/workflow/problem.ts";
import { formatProblems } from "../../engine/workflow/problem_format.ts";
import { describeFailures } from "../testing/report.ts";
import { type StagedChanges, stagedProject } from "./staged_project.ts";

/** Faults in words, each under a key that stays the same when its line moves. */
type Faults = Map<string, string>;

/** The lint errors and broken guarantees that the changes would bring; if none, the failing scenarios. */
export async function faultsAfter(project: Project, changes: StagedChanges): Promise<string[]> {
  for (const check of [lintFaults, scenarioFaults]) {
    const after = await check(stagedProject(project, changes));
    // What is broken already must not hold up the upgrade that may mend it.
    for (const key of after.size ? (await check(project)).keys() : []) after.delete(key);
    if (after.size) return [...after.values()];
  }
  return [];
}

/** Of these merged workflows, the ones that the merge would give errors, though no two lines were in conflict. */
export function spoiledByMerge(project: Project, changes: StagedChanges, merged: string[]): string[] {
  const errorsIn = (one: Project, file: string): number =>
    errorsOf(one, [file]).filter((problem) => problem.file === file).length;
  const staged = stagedProject(project, changes);
  return merged.filter((file) => errorsIn(staged, file) > errorsIn(project, file));
}

function errorsOf(project: Project, files: string[]): Problem[] {
  return validateWorkflows(files, sourcesOf(project)).filter(({ level }) => level === "error");
}

function faultOf(problem: Problem): [string, string] {
  return [[problem.file, problem.code, problem.source].join("\n"), formatProblems([problem])];
}

function lintFaults(project: Project): Faults {
  const sources = sourcesOf(project);
  const overlays = overlayFiles(sources);
  // An overlay's step would run on without its skill, and pass for the review that it was meant to be.
  const isFault = ({ level, code, file }: Problem): boolean =>
    level === "error" || (code === "not-installed" && overlays.includes(file));
  return new Map(
    validateWorkflows([...workflowFiles(sources), ...overlays], sources).filter(isFault).map(faultOf),
  );
}

async function scenarioFaults(project: Project): Promise<Faults> {
  const files = await findScenarioFiles(project, []).catch((error) => {
    if (error instanceof MaestroError) return [];
    throw error;
  });
  const runner = new ScenarioRunner(project);
  const faults: Faults = new Map();
  for (const file of files) {
    const { problems, scenarios } = await runner.run(file);
    for (const problem of problems) if (problem.level === "error") faults.set(...faultOf(problem));
    for (const scenario of scenarios.filter(({ failures }) => failures.length)) {
      const lines = [`The scenario "${scenario.name}" fails`, ...describeFailures(file, scenario)];
      faults.set(`${file}\n${scenario.name}`, lines.join("\n  "));
    }
  }
  return faults;
}
