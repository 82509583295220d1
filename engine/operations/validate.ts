import { proveGuarantees } from "../simulation/guarantees.ts";
import { compile } from "../workflow/compile.ts";
import { readOverlays } from "../workflow/overlays/overlay.ts";
import type { Problem } from "../workflow/problem.ts";
import type { Sources } from "../workflow/sources.ts";

/** Lints workflows and proves their guarantees. An overlay's file stands for the workflow that it extends. */
export function validateWorkflows(files: string[], sources: Sources): Problem[] {
  const overlays = readOverlays(sources);
  const found: Problem[] = [];
  const workflows = files.flatMap((file) => {
    const overlay = overlays.find(({ document }) => document.file === file);
    found.push(...overlay?.problems ?? []);
    return overlay ? overlay.target ?? [] : file;
  });
  const proved = new Set<string>();
  for (const file of new Set(workflows)) {
    const { plan, problems } = compile(file, sources, overlays);
    found.push(...problems, ...plan ? proveGuarantees(plan, sources, proved) : []);
  }
  // A child that several of the files include is reported once.
  return [...new Map(found.map((one) => [JSON.stringify({ ...one, source: "" }), one])).values()];
}
