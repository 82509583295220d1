/** Proves the `guarantees` of a workflow as its overlays leave it. @module */
import { MaestroError } from "../base/errors.ts";
import { compile } from "../workflow/compile.ts";
import { loadWorkflow } from "../workflow/compiler/load.ts";
import { blameEdits } from "../workflow/overlays/blame.ts";
import { readOverlays } from "../workflow/overlays/overlay.ts";
import type { Guarantee, Plan } from "../workflow/plan.ts";
import type { Problem } from "../workflow/problem.ts";
import type { Sources } from "../workflow/sources.ts";
import { Interpreter } from "./analysis/interpreter.ts";
import { readRequirement } from "./requirement.ts";

/**
 * A problem for each guarantee, of a plan's own file or one that it includes, that is not proved.
 *
 * @param proved The files that need no further proof. Those of this plan are added.
 */
export function proveGuarantees(plan: Plan, sources: Sources, proved: Set<string> = new Set()): Problem[] {
  return Object.values(plan.files).flatMap(({ file, source, guarantees = [] }) => {
    if (proved.has(file)) return [];
    proved.add(file);
    return guarantees.flatMap((guarantee, index) => {
      const message = faultOf({ ...plan, main: file }, guarantee, sources);
      if (!message) return [];
      const overlays = readOverlays(sources);
      const problem = loadWorkflow(file, source, sources, overlays)
        .place({ level: "error", code: "broken-guarantee", message, path: ["guarantees", index] });
      const blamed = blameEdits([problem], overlays, Object.keys(plan.files), (fewer) => {
        const other = compile(file, sources, fewer).plan;
        return other && faultOf(other, guarantee, sources) ? [problem] : [];
      });
      return blamed.get(problem) ?? problem;
    });
  });
}

function faultOf(plan: Plan, { gate, before }: Guarantee, { builtins }: Sources): string | undefined {
  try {
    const { approvals, steps } = readRequirement(plan, gate, before);
    const interpreter = new Interpreter(plan, builtins, approvals);
    if (interpreter.run() && !steps.some((site) => interpreter.unapproved.has(site))) return undefined;
  } catch (error) {
    if (error instanceof MaestroError) return error.message;
    throw error;
  }
  const flags = gate.map((one) => `--require-gate ${one}`).join(" ");
  return `Cannot prove that every path to "${before}" has approval at ${gate.join(" or ")}. ` +
    `To see why: maestro simulate ${plan.main} ${flags} --before ${before}`;
}
