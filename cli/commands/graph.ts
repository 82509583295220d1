import { compileOrRefuse } from "../../engine/operations/compile.ts";
import { mermaidOf, outlineOf } from "../../engine/workflow/diagram.ts";
import { MaestroError } from "../../engine/workflow/errors.ts";
import type { Call } from "../command.ts";
import { workflowArgument } from "../workflow_argument.ts";

export function graph(call: Call): void {
  if (call.positionals.length !== 1) {
    throw new MaestroError("usage", "Name one workflow to draw", 'For example: "maestro graph review.yaml"');
  }
  const { plan } = compileOrRefuse(call.project, workflowArgument(call, call.positionals[0]));
  call.print(call.text("format") === "mermaid" ? mermaidOf(plan) : outlineOf(plan));
}
