import { cancel, intro, isCancel, log, outro, select, text } from "@clack/prompts";
import { describeError, MaestroError } from "../../engine/base/errors.ts";
import type { Values } from "../../engine/base/json.ts";
import type { Workflow } from "../../engine/workflow/plan.ts";
import { truncate } from "../../engine/base/text.ts";
import { coerce } from "../../engine/run/inputs.ts";
import { checkSlug } from "../../engine/store/ledger.ts";
import { slugifyAnyScript, slugOf } from "../../engine/store/slugs.ts";
import { compileOrRefuse } from "../../engine/operations/compile.ts";
import { initRun } from "../../engine/operations/init.ts";
import { listWorkflows } from "../../engine/operations/workflows.ts";
import { EXIT_INTERRUPTED } from "../../engine/host/process.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { pairsOf } from "../flag_values.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { offerInstall } from "../install/offer.ts";
import { workflowArgument } from "../workflow_argument.ts";

class Cancelled extends Error {}

/** `maestro init` for a person: it asks for whatever the flags left out. */
export async function pickAndInit(call: Call): Promise<number> {
  intro("Start a run");
  try {
    const named = call.text("workflow");
    if (named === undefined && !await offerInstall(call)) throw new Cancelled();
    const { plan } = compileOrRefuse(
      call.project,
      named === undefined ? await pickWorkflow(call) : workflowArgument(call, named),
    );
    const inputs = await askInputs(plan.files[plan.main], pairsOf(call, "input"));
    const slug = await askSlug(call, String(Object.values(inputs)[0] ?? plan.files[plan.main].name));
    const { warnings } = await initRun(call.project, { slug, workflow: plan.main, inputs });
    for (const warning of warnings) log.warn(warning);
    const ways = Object.values(HARNESSES).map((
      { title, skillPrefix },
    ) => [title, `${skillPrefix}maestro ${slug}`]);
    log.info(
      [...ways, ["A terminal", `maestro run --slug ${slug}`]].map(([where, what]) =>
        `${where}:`.padEnd(14) + what
      ).join("\n"),
    );
    outro(`Run "${slug}" is ready`);
    return 0;
  } catch (error) {
    cancel("No run was started");
    if (!(error instanceof Cancelled)) throw error;
    return EXIT_INTERRUPTED;
  }
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (isCancel(answer)) throw new Cancelled();
  return answer as Exclude<T, symbol>;
}

/** Offers the workflows that no other one calls. */
async function pickWorkflow({ project }: Call): Promise<string> {
  const options = listWorkflows(project).filter(({ entry, shadowed_by }) => entry && !shadowed_by)
    .map(({ file, name, description }) => ({
      value: file,
      label: name,
      hint: truncate(description.split("\n")[0], 80),
    }));
  if (options.length) return answered(await select({ message: "Which workflow?", options }));
  throw new MaestroError(
    "setup",
    "This project has no workflows",
    'Add the pack with "maestro install", or name a file with --workflow',
  );
}

/** Words what `check` throws, as a prompt's validator must. */
function complaintOf(check: () => unknown): string | undefined {
  try {
    check();
  } catch (error) {
    return describeError(error).replace("\n", ". ");
  }
}

async function askInputs(workflow: Workflow, given: Values): Promise<Values> {
  const inputs = { ...given };
  for (const [name, { type, required, default: fallback, description }] of Object.entries(workflow.inputs)) {
    if (name === "slug" || name in inputs || !required || fallback !== undefined) continue;
    const message = description ? `${name}: ${description.trim()}` : name;
    const validate = (value = ""): string | undefined =>
      value.trim() ? complaintOf(() => coerce(workflow, name, type, value)) : "It is required";
    inputs[name] = answered(await text({ message, validate }));
  }
  return inputs;
}

async function askSlug({ project }: Call, about: string): Promise<string> {
  const taken = project.slugs();
  const suggested = (await slugifyAnyScript(about)).split("-").slice(0, 5).join("-") || "my-feature";
  for (;;) {
    const typed = await text({
      message: "A name for the run",
      placeholder: suggested,
      defaultValue: suggested,
    });
    const slug = await slugOf(answered(typed));
    const complaint = taken.includes(slug)
      ? "There is already a run of that name"
      : complaintOf(() => checkSlug(slug));
    if (!complaint) return slug;
    log.warn(complaint);
  }
}
