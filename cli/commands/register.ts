import { registerWorkflow } from "../../engine/operations/self_serve/register.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { onlyArgument } from "../only_argument.ts";
import { workflowArgument } from "../workflow_argument.ts";

export function register(call: Call): void {
  const named = workflowArgument(call, onlyArgument(call, "workflow to register", "register workflow.yaml"));
  call.print({
    ok: true,
    ...registerWorkflow(call.project, named, { name: call.text("name"), force: call.has("force") }),
  });
}
