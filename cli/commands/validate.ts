import { normalize } from "pathe";
import { sourcesOf } from "../../engine/operations/compile.ts";
import { validateWorkflows } from "../../engine/operations/validate.ts";
import { overlayFiles } from "../../engine/workflow/overlays/overlay.ts";
import { EXIT_CODES, MaestroError } from "../../engine/base/errors.ts";
import { locateWorkflow, workflowFiles } from "../../engine/workflow/locate.ts";
import type { Problem } from "../../engine/workflow/problem.ts";
import { formatProblems } from "../../engine/workflow/problem_format.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS, type Sources } from "../../engine/workflow/sources.ts";
import { truncate } from "../../engine/base/text.ts";
import { SCENARIO_ENDING } from "../../engine/simulation/scenario_file.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { workflowArgument } from "../workflow_argument.ts";

/** Sets a workflow apart from a folder's other YAML and JSON, even one that does not parse. */
const HAS_STEPS = /\b(?:nodes|steps)["']?\s*:/;

export function validate(call: Call): number {
  const sources = sourcesOf(call.project);
  const problems = validateWorkflows(filesNamed(call, sources), sources);
  const errors = problems.filter(({ level }) => level === "error").length;
  const verdict = { ok: errors === 0, errors, warnings: problems.length - errors };
  if (problems.length && !call.has("json")) call.warn(formatProblems(problems));
  call.print(call.has("json") ? { ...verdict, problems: problems.map(shortened) } : verdict);
  return errors ? EXIT_CODES.lint : 0;
}

/** A minified file is one line, which every problem would otherwise repeat whole. */
function shortened(problem: Problem): Problem {
  return { ...problem, source: truncate(problem.source, 500) };
}

function filesNamed(call: Call, sources: Sources): string[] {
  const { positionals } = call;
  // A shell's `*.yaml` also matches the scenario files beside the workflows.
  const files = positionals.length
    ? positionals.flatMap((argument) => filesAt(call, argument, sources)).filter((file) =>
      !SCENARIO_ENDING.test(file)
    )
    : [...workflowFiles(sources), ...overlayFiles(sources)];
  if (files.length) return files;
  const place = positionals.join(", ") || `${PACKAGE_WORKFLOWS}/ or ${SELF_SERVE_WORKFLOWS}/`;
  const advice = 'Name a workflow: "maestro validate FILE". Scenarios are for "maestro test"';
  throw new MaestroError("usage", `There is no workflow in ${place}`, advice);
}

function filesAt(call: Call, argument: string, sources: Sources): string[] {
  const named = workflowArgument(call, argument);
  const folder = locateWorkflow(named, sources) ? undefined : call.path(argument);
  if (!folder || call.project.files.kind(folder) !== "directory") return [locate(call, named, sources)];
  const inside = [
    ...workflowFiles(sources, [folder]).filter((file) => HAS_STEPS.test(sources.read(file)!)),
    ...overlayFiles(sources).filter((file) => folder === "." || file.startsWith(`${folder}/`)),
  ];
  return folder === "." ? [...inside.map(normalize), ...workflowFiles(sources)] : inside;
}

function locate(call: Call, idOrPath: string, sources: Sources): string {
  const { file = idOrPath, shadows } = locateWorkflow(idOrPath, sources) ?? {};
  if (shadows) call.warn(`note: ${file} shadows ${shadows}`);
  return file;
}
