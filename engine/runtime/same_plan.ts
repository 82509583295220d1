import { mapValues } from "../base/json.ts";
import { compile } from "../workflow/compile.ts";
import { type Plan, PLAN_FORMAT } from "../workflow/plan.ts";
import { planDigestText } from "../run/ledger/plans.ts";
import type { Project } from "../store/project.ts";
import { sourcesOf } from "./sources.ts";

/** Whether the workflow files still give this plan, however their text is laid out. */
export async function compilesTo(project: Project, plan: Plan): Promise<boolean> {
  await project.loadPacks();
  const current = compile(plan.main, sourcesOf(project)).plan;
  return current !== undefined && meaningOf(current) === meaningOf(plan);
}

function meaningOf(plan: Plan): string {
  const files = mapValues(plan.files, (workflow) => ({
    ...workflow,
    sha256: "",
    overlays: workflow.overlays?.map(({ file }) => ({ file, source: "" })),
  }));
  return planDigestText({ ...plan, format: PLAN_FORMAT, files });
}
