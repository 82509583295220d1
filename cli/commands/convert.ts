import { compileOrRefuse, sourcesOf } from "../../engine/operations/compile.ts";
import { nativeYamlOf } from "../../engine/workflow/dialects/convert.ts";
import { formatProblems } from "../../engine/workflow/problem_format.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { onlyArgument } from "../only_argument.ts";
import { workflowArgument } from "../workflow_argument.ts";

export function convert(call: Call): void {
  const named = workflowArgument(call, onlyArgument(call, "workflow to convert", "convert workflow.json"));
  const { plan, warnings, shadows } = compileOrRefuse(call.project, named);
  if (shadows) call.warn(`warning: ${plan.main} shadows ${shadows}`);
  if (warnings.length) call.warn(formatProblems(warnings));
  call.print(nativeYamlOf(plan.files[plan.main], sourcesOf(call.project)).replace(/\n$/, ""));
}
