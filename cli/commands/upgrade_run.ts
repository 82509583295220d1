import { upgradeRun as upgrade } from "../../engine/operations/python_import/import_run.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { workflowArgument } from "../workflow_argument.ts";

export async function upgradeRun(call: Call): Promise<void> {
  const named = call.text("workflow");
  const workflow = named === undefined ? undefined : workflowArgument(call, named);
  call.print(await upgrade(await call.driver(), { workflow, apply: call.has("apply") }));
}
