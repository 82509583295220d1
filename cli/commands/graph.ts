import { compileOrRefuse } from "../../engine/operations/compile.ts";
import { mermaidOf, outlineOf } from "../../engine/workflow/diagram.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { onlyArgument } from "../only_argument.ts";
import { workflowArgument } from "../workflow_argument.ts";

export function graph(call: Call): void {
  const named = workflowArgument(call, onlyArgument(call, "workflow to draw", "graph review.yaml"));
  const { plan } = compileOrRefuse(call.project, named);
  call.print(call.text("format") === "mermaid" ? mermaidOf(plan) : outlineOf(plan));
}
