import { compile } from "../workflow/compile.ts";
import { MaestroError } from "../base/errors.ts";
import { locateWorkflow } from "../workflow/locate.ts";
import type { Plan } from "../workflow/plan.ts";
import type { Problem } from "../workflow/problem.ts";
import { formatProblems } from "../workflow/problem_format.ts";
import { counted } from "../base/text.ts";
import type { Project } from "../store/project.ts";
import { sourcesOf } from "../runtime/sources.ts";

export { sourcesOf };

/** Refuses a workflow that has lint errors. */
export class LintError extends MaestroError {
  /** `problems` holds the warnings too. */
  constructor(file: string, readonly problems: Problem[]) {
    const errors = problems.filter(({ level }) => level === "error");
    super(
      "lint",
      `${file} has ${counted(errors.length, "error")}\n${formatProblems(errors)}`,
    );
  }
}

/** A workflow that has no errors. */
export interface CompiledWorkflow {
  /** What the engine runs. */
  plan: Plan;
  /** What lint found. */
  warnings: Problem[];
  /** The package workflow that this self-serve one hides. */
  shadows?: string;
}

/**
 * Compiles a workflow named by its id or project-relative path.
 *
 * @throws {LintError} If it has errors, or does not exist.
 */
export function compileOrRefuse(project: Project, idOrPath: string): CompiledWorkflow {
  const sources = sourcesOf(project);
  const { file = idOrPath, shadows } = locateWorkflow(idOrPath, sources) ?? {};
  const { plan, problems } = compile(file, sources);
  if (plan) return { plan, warnings: problems, shadows };
  if (problems[0]?.code !== "missing-file") throw new LintError(file, problems);
  const { message, suggestion } = problems[0];
  const hint = suggestion && !message.includes(suggestion) ? `: did you mean "${suggestion}"?` : "";
  throw new MaestroError("setup", message + hint, 'List the workflows with "maestro workflows"');
}

/**
 * Keeps a run from taking up a plan whose overlays break a guarantee. With no overlay there is nothing to prove
 * here: whoever edits a workflow can edit its guarantees too.
 *
 * @throws {LintError} If one is not proved.
 */
export async function refuseBrokenGuarantees(project: Project, plan: Plan): Promise<void> {
  const workflows = Object.values(plan.files);
  if (!workflows.some(({ overlays }) => overlays) || !workflows.some(({ guarantees }) => guarantees)) return;
  const { proveGuarantees } = await import("../simulation/guarantees.ts");
  const problems = proveGuarantees(plan, sourcesOf(project));
  if (problems.length) throw new LintError(plan.main, problems);
}
