/**
 * A plan as it is shared: without the text of its workflows, which the repository holds already.
 *
 * @module
 */
import { digest } from "../../base/digest.ts";
import { isValues, mapValues } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";

/** A plan of format 1 keeps its text, which its digest covers. */
export function withoutSources(plan: Plan): Plan {
  if (plan.format === 1) return plan;
  return { ...plan, files: mapValues(plan.files, (workflow) => ({ ...workflow, source: "" })) };
}

/** Fills in the text of each workflow that is still what the run took up. */
export function withSources(plan: Plan, read: (file: string) => string | undefined): Plan {
  const files = mapValues(plan.files, (workflow) => {
    const text = workflow.source ? undefined : read(workflow.file);
    return text !== undefined && digest(text) === workflow.sha256 ? { ...workflow, source: text } : workflow;
  });
  return { ...plan, files };
}

/** The text whose hash names a plan. No formatter changes it. */
export function planDigestText(plan: Plan): string {
  return JSON.stringify(
    withoutSources(plan),
    (_, item) =>
      isValues(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => a < b ? -1 : 1)) : item,
  );
}
