import { compile } from "../../../engine/workflow/compile.ts";
import { graphsUnder } from "../../../engine/workflow/graph.ts";
import type { Plan, Workflow } from "../../../engine/workflow/plan.ts";
import type { Problem } from "../../../engine/workflow/problem.ts";
import type { Texts } from "../../workspace.ts";
import { sourcesOver } from "../project.ts";
import type { Listed } from "./listing.ts";

export interface Surveyed {
  listed: Listed;
  /** Absent until it is linted, and when it has errors. */
  workflow?: Workflow;
  /** Its own file, and those that it calls. */
  files: string[];
  /** Absent until it is linted. */
  problems?: Problem[];
}

export function unsurveyed(listed: Listed): Surveyed {
  return { listed, files: [listed.file] };
}

/** Lints every workflow. */
export function surveyOf(listing: Listed[], texts: Texts): Surveyed[] {
  const sources = sourcesOver(texts);
  const found = new Map<string, Omit<Surveyed, "listed">>();
  // Compiling a workflow lints all that it calls, and those come later, which spares compiling them again.
  for (const { file } of listing) {
    if (found.has(file)) continue;
    const { plan, problems } = compile(file, sources);
    if (!plan) found.set(file, { files: [file], problems });
    for (const workflow of Object.values(plan?.files ?? {})) {
      const files = filesFrom(plan!, workflow);
      found.set(workflow.file, {
        workflow,
        files,
        problems: problems.filter((one) => files.includes(one.file)),
      });
    }
  }
  return listing.map((listed) => ({ listed, ...found.get(listed.file)! }));
}

function filesFrom(plan: Plan, workflow: Workflow): string[] {
  return [...graphsUnder(plan, [workflow])].flatMap((graph) => (graph as Partial<Workflow>).file ?? []);
}
