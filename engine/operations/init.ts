import { MaestroError } from "../base/errors.ts";
import { own, type Values } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";
import { CONFIG_FILE } from "../workflow/sources.ts";
import { nearest } from "../base/suggest.ts";
import { counted } from "../base/text.ts";
import type { TodoItem } from "../run/actions.ts";
import { frontierOf } from "../run/serve.ts";
import type { RunStatus, State } from "../run/state.ts";
import { branchUseOf } from "../run/tasks/isolation.ts";
import { todoOf } from "../run/todo.ts";
import { slugOf } from "../store/slugs.ts";
import type { Project } from "../store/project.ts";
import { Driver, type Session } from "../runtime/driver.ts";
import { beginRun, currentMemory, freshRun } from "../runtime/begin.ts";

/** Which run to start or resume. */
export interface InitRequest {
  /** The run's name. */
  slug: string;
  /** An id or a project-relative path. Optional when the run exists. */
  workflow?: string;
  /** The run's inputs, by name. */
  inputs?: Values;
  /** Start over though the run exists. Its history stays in the journal. */
  force?: boolean;
  /** Refuse to resume a run that has other inputs, for a caller that would go on before it read a warning. */
  strict?: boolean;
}

export interface StartedRun {
  driver: Driver;
  created: boolean;
  workflow: string;
  status: RunStatus["status"];
  cursors: string[];
  todo: TodoItem[];
  /** For the user's eyes: lint warnings, undeclared inputs, shadowing. */
  warnings: string[];
}

/**
 * Starts a run, or resumes the one that has this slug.
 *
 * @throws {MaestroError} If the workflow has errors, an input is wrong, or the slug is another workflow's run.
 */
export async function initRun(project: Project, request: InitRequest): Promise<StartedRun> {
  const { inputs = {}, force } = request;
  const slug = await slugOf(request.slug);
  const driver = new Driver(project, slug);
  const warnings: string[] = [];
  const summarize = ({ run, claims }: Session, created: boolean): StartedRun => {
    const todo = todoOf(run);
    if (todo.length) claims.tell("todo", JSON.stringify(todo));
    const { workflow: { file }, run: { status } } = run.state;
    return { driver, created, workflow: file, status, cursors: [...run.cursors], todo, warnings };
  };

  const exists = driver.exists();
  if (!exists || force) {
    const workflow = request.workflow ?? (exists ? await driver.read((run) => run.plan.main) : undefined);
    if (workflow === undefined) throw driver.ledger.missing();
    refuseMisnamedConfig(project);
    const plan = await compileFor(project, workflow, inputs, warnings);
    if ((inputs.slug ?? slug) !== slug) warnings.push(`The input "slug" is ignored: it is always "${slug}"`);
    if (await beginRun(driver, plan, { inputs }, { type: "init" })) {
      return await driver.transact((session) => summarize(session, true), { allowEdited: true });
    }
    if (force) {
      await driver.transact(({ run }) => refuseChild(run.state), {
        allowEdited: true,
        sparePlan: () => plan,
      });
      warnings.push(...await (await import("./history/branches.ts")).setBranchesAside(driver));
      return await driver.transact(async (session) => {
        const start = { inputs, serial: session.run.state.run.serial };
        const { run, trace } = await freshRun(driver, plan, start, currentMemory(project));
        await session.replaceRun(run, { type: "init", force: true }, trace);
        return summarize(session, true);
      }, { allowEdited: true, sparePlan: () => plan });
    }
  }

  let hasBranches = false;
  const resumed = await driver.transact(async (session) => {
    const { run, claims } = session;
    if (request.workflow !== undefined) await refuseOtherWorkflow(driver, run.plan, request.workflow);
    const supplied = session.supply(inputs);
    const ignored = Object.keys(inputs).filter((name) =>
      !supplied.includes(name) && String(own(run.state.inputs, name)) !== String(inputs[name])
    );
    if (ignored.length && request.strict) {
      throw new MaestroError(
        "setup",
        `There is already a run "${slug}", with another ${ignored.join(", ")}`,
        "Choose another slug, or resume that run without --input",
      );
    }
    if (ignored.length) {
      warnings.push(
        `Run "${slug}" was resumed, and keeps its own ${ignored.join(", ")}; --force starts over`,
      );
    }
    await session.apply({ type: "resume", claimed: frontierOf(run, claims.has).claimed });
    hasBranches = Object.values(run.state.steps).some(branchUseOf);
    return summarize(session, false);
  });
  if (hasBranches && resumed.status === "running") {
    await (await import("../runtime/isolated_steps.ts")).followBranches(driver);
  }
  return resumed;
}

/** The run would otherwise go by the defaults, with no budget and no team settings. */
function refuseMisnamedConfig({ files }: Project): void {
  if (files.kind(CONFIG_FILE) !== "missing") return;
  const misnamed = files.list(".").find((name) => /^\.?maestro[._-]config\.ya?ml(?:\.txt)?$/i.test(name));
  if (misnamed) {
    throw new MaestroError("setup", `Maestro does not read ${misnamed}`, `Rename it to ${CONFIG_FILE}`);
  }
}

/** Its parent would take whatever ran in its place for the item, and so go past the item's gates. */
function refuseChild({ slug, parent }: State): void {
  if (!parent) return;
  throw new MaestroError(
    "transition",
    `Run "${slug}" is an item of run "${parent.slug}", so --force cannot replace it`,
    `A person starts it over with "maestro reset --slug ${slug} --all"`,
  );
}

async function compileFor(
  project: Project,
  workflow: string,
  inputs: Values,
  warnings: string[],
): Promise<Plan> {
  const { compileOrRefuse, refuseBrokenGuarantees } = await import("./compile.ts");
  const { plan, shadows, warnings: problems } = compileOrRefuse(project, workflow);
  await refuseBrokenGuarantees(project, plan);
  const { file, inputs: declared, inputs_file } = plan.files[plan.main];
  if (shadows) warnings.push(`${file} shadows ${shadows}`);
  if (problems.length) {
    warnings.push(`${file} has ${counted(problems.length, "lint warning")}; see "maestro validate ${file}"`);
  }
  for (const name of Object.keys(inputs)) {
    // Usually a shell variable that was not set.
    if (own(declared, name)?.required && inputs[name] === "") warnings.push(`The input "${name}" is empty`);
    if (own(declared, name) || name === "slug") continue;
    const meant = nearest(name, Object.keys(declared));
    if (meant) throw new MaestroError("setup", `${file} has no input "${name}": did you mean "${meant}"?`);
    if (!inputs_file) warnings.push(`${file} does not declare the input "${name}"`);
  }
  return plan;
}

async function refuseOtherWorkflow(
  { project, slug }: Driver,
  { main }: Plan,
  workflow: string,
): Promise<void> {
  if (workflow === main) return;
  const [{ sourcesOf }, { locateWorkflow }] = await Promise.all([
    import("./compile.ts"),
    import("../workflow/locate.ts"),
  ]);
  const found = locateWorkflow(workflow, sourcesOf(project));
  if (found?.file === main || found?.shadows === main) return;
  throw new MaestroError(
    "setup",
    `Run "${slug}" belongs to ${main}, not ${found?.file ?? workflow}`,
    "Choose another slug, or start this one over with --force",
  );
}
