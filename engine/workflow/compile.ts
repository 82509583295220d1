/** Text to plan: reads a workflow of any dialect with its children, lints them and spells them out. @module */

import { describeMissingWorkflow, loadAll, nearestWorkflow } from "./compiler/includes.ts";
import { lintBuiltins } from "./lint/builtins.ts";
import { lintFlow } from "./lint/flow.ts";
import { lintReferences } from "./lint/references.ts";
import { lintRoutes } from "./lint/routes.ts";
import { lintSelfServe } from "./lint/self_serve.ts";
import { lintSteps } from "./lint/steps.ts";
import { collectUses } from "./lint/templates.ts";
import { tierOf } from "./locate.ts";
import { blameEdits } from "./overlays/blame.ts";
import { type Overlay, readOverlays } from "./overlays/overlay.ts";
import { projectPath } from "../base/paths.ts";
import { type Node, type Plan, PLAN_FORMAT } from "./plan.ts";
import type { Problem } from "./problem.ts";
import { readingOnce, type Sources } from "./sources.ts";
import type { Unit } from "./compiler/unit.ts";
import { hasWildcard } from "./wildcard.ts";

/** What compiling a workflow gives. */
export interface Compiled {
  /** Absent when any problem is an error. */
  plan?: Plan;
  /** Errors and warnings, each with its place. */
  problems: Problem[];
}

/**
 * Compiles the workflow at a project-relative path. Whatever the files hold, it gives problems and never throws.
 *
 * @param overlays By default, those of the project.
 */
export function compile(file: string, sources: Sources, overlays?: Overlay[]): Compiled {
  const { units, env, problems } = analyseOverlaid(file, readingOnce(sources), overlays);
  if (problems.some(({ level }) => level === "error")) return { problems };

  const plan: Plan = {
    format: PLAN_FORMAT,
    main: units[0].workflow.file,
    files: Object.fromEntries(units.map(({ workflow }) => [workflow.file, workflow])),
    env: [...env].sort(),
    globs: units.some(({ sites }) => sites.some(({ node }) => patternsOf(node).some(hasWildcard))),
  };
  return { plan, problems };
}

interface Analysed {
  units: Unit[];
  env: Set<string>;
  problems: Problem[];
}

function analyseOverlaid(file: string, sources: Sources, overlays = readOverlays(sources)): Analysed {
  const { units, env, problems } = analyse(file, sources, overlays);
  if (!overlays.length) return { units, env, problems };

  // A problem in a workflow's own file that is not there without the overlays is moved to the edit behind it.
  const files = units.map(({ workflow }) => workflow.file);
  const keyOf = ({ file, line, column, code }: Problem): string => `${file}:${line}:${column} ${code}`;
  const inWorkflows = problems.filter((problem) => files.includes(problem.file));
  const blamed = blameEdits(inWorkflows, overlays, files, (fewer) => {
    const found = new Set(analyse(file, sources, fewer).problems.map(keyOf));
    return inWorkflows.filter((problem) => found.has(keyOf(problem)));
  });
  const placed = problems.map((problem) => blamed.get(problem) ?? problem);

  // An overlay that cannot be read may be meant for this workflow, which must not run without it.
  const reachesSelfServe = files.some((one) => tierOf(one) === "self-serve");
  const faulty = overlays.filter(({ document }) => reachesSelfServe || tierOf(document.file) === "package");
  return { units, env, problems: [...placed, ...faulty.flatMap((overlay) => overlay.problems)] };
}

function analyse(file: string, sources: Sources, overlays: Overlay[]): Analysed {
  const env = new Set<string>();
  const main = projectPath(file);
  const text = main === undefined ? undefined : sources.read(main);
  if (main === undefined || text === undefined) {
    return { units: [], env, problems: [missingFile(file, sources)] };
  }

  const files = [...loadAll(main, text, sources, overlays).values()];
  const units = files.flatMap(({ unit }) => unit ?? []);
  const includers = spreadSelfServe(units);
  for (const unit of units) {
    lintRoutes(unit);
    lintSteps(unit);
    lintBuiltins(unit);
    const uses = collectUses(unit);
    const references = lintReferences(unit, uses);
    lintFlow(unit, references.reads);
    if (unit.workflow.tier === "self-serve") lintSelfServe(unit, uses, includers.get(unit));
    for (const name of references.env) env.add(name);
  }
  return { units, env, problems: files.flatMap((loaded) => loaded.problems()) };
}

function missingFile(file: string, sources: Sources): Problem {
  const suggestion = nearestWorkflow(file, sources);
  const place = { file, line: 1, column: 1, length: 1, source: "" };
  return {
    level: "error",
    code: "missing-file",
    message: describeMissingWorkflow(file),
    ...place,
    ...(suggestion && { suggestion }),
  };
}

/** Makes all that a self-serve workflow includes self-serve too, and says which file did that to each. */
function spreadSelfServe(units: Unit[]): Map<Unit, string> {
  const includers = new Map<Unit, string>();
  const queue = units.filter(({ workflow }) => workflow.tier === "self-serve");
  for (const unit of queue) {
    for (const child of unit.children.values()) {
      if (child.workflow.tier === "self-serve") continue;
      child.workflow.tier = "self-serve";
      includers.set(child, includers.get(unit) ?? unit.workflow.file);
      queue.push(child);
    }
  }
  return includers;
}

function patternsOf(node: Node): string[] {
  if (node.type === "map") return typeof node.over === "string" ? [node.over] : [];
  if (node.type === "gate") return [...node.show ?? [], ...node.show_if_present ?? []];
  return "cache" in node && node.cache ? [...node.cache.reads, ...node.cache.writes ?? []] : [];
}
