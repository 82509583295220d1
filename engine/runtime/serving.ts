/**
 * A serving call: record what came with it, do the chores that stand in the way, and offer the next action.
 *
 * @module
 */
import { describeError, MaestroError } from "../base/errors.ts";
import type { AgentAction, Served } from "../run/actions.ts";
import type { Report, Trace } from "../run/events.ts";
import { agentAction } from "../run/tasks/prompt.ts";
import type { Driver } from "./driver.ts";
import type { AutoScript } from "./automatic_steps.ts";
import { catchUp, type Chores, handOut, lacksWorktree, type NextOptions, offer } from "./offer.ts";
import type { Session } from "./session.ts";

/** How long a serving call keeps running sandboxed scripts before it leaves the rest to the lead. */
const AUTO_SCRIPT_BUDGET_MS = 20_000;
const MAX_AUTO_SCRIPTS_LISTED = 20;

/** How one report of a batch fared. */
export type BatchRow = NonNullable<Served["batch"]>[number];

/** @param first Done in the same hold of the lock as the first offer. */
export async function serveNext(
  driver: Driver,
  options: NextOptions,
  first?: (session: Session) => Promise<unknown>,
): Promise<Served> {
  const attempt = async (tidy: boolean, before?: typeof first): Promise<Served | Chores> => {
    const result = await driver.transact(async (session) => {
      await before?.(session);
      // A step that cannot be served must not take the report before it down too.
      const offered = await offer(session, options, tidy).catch((error) => {
        if (session.survives(error)) return error;
        throw error;
      });
      session.continues = "chores" in offered;
      return offered;
    });
    if (result instanceof MaestroError) throw result;
    return result;
  };
  let result = await attempt(false, first);
  if (!("chores" in result)) return withWorktreesLeft(driver, result);
  if (options.confined) {
    // Reading brings `state.yaml` up to date, which the chores would have done.
    await driver.read(() => {});
    const next = `maestro next --slug ${driver.slug}${options.brief ? " --brief" : ""}`;
    return { action: "wait", in_flight: [], hint: `Recorded. Run "${next}" now` };
  }

  const { runAutomaticSteps } = await import("./automatic_steps.ts");
  const ran: AutoScript[] = [];
  const started = Date.now();
  const served = await driver.batch(async () => {
    while ("chores" in result) {
      if (result.chores === "worktrees") {
        await (await import("./isolated_steps.ts")).makeWorktrees(driver, result.steps);
      }
      const withScripts = Date.now() - started < AUTO_SCRIPT_BUDGET_MS;
      const tidy = result.chores === "steps" && !await runAutomaticSteps(driver, ran, withScripts);
      result = await attempt(tidy);
    }
    return withWorktreesLeft(driver, result);
  });
  return ran.length ? { ...served, auto_scripts: ran.slice(-MAX_AUTO_SCRIPTS_LISTED) } : served;
}

async function withWorktreesLeft(driver: Driver, action: Served): Promise<Served> {
  if ((action.action !== "done" && action.action !== "failed") || action.parent_slug) return action;
  const { describeWorktreesLeft } = await import("./worktrees.ts");
  const left = await describeWorktreesLeft(driver);
  return action.action === "done"
    ? { ...action, summary: action.summary + left }
    : { ...action, reason: action.reason + left };
}

/** Applies one report of a batch. A refusal is its result, and spares the others. */
export async function applyInBatch(session: Session, report: Report): Promise<BatchRow> {
  const { step } = report;
  try {
    const outcome = await session.apply(report);
    if (!outcome) return { step, status: "repeat" };
    const failed = outcome.trace.some((fact) => isFailureOf(step, fact));
    return { step, status: failed ? "failed-recorded" : "done" };
  } catch (error) {
    if (!session.survives(error)) throw error;
    return { step, status: "error", error: describeError(error) };
  }
}

/** Claims up to `maxWorkers` ready agent steps, once each that is isolated has its worktree. */
export async function claimAgents(driver: Driver, maxWorkers: number): Promise<AgentAction[]> {
  for (;;) {
    const { agents, unready } = await driver.transact(async (session) => {
      const { workers, leads } = await catchUp(session);
      const agents = [...workers, ...leads].slice(0, maxWorkers).map((step) =>
        agentAction(session.run, step)
      );
      const unready = agents.filter((agent) => lacksWorktree(session.run, agent)).map(({ step }) => step);
      if (!unready.length) agents.forEach((agent) => handOut(session, agent, { inlinePrompts: true }));
      return { agents, unready };
    });
    if (!unready.length) return agents;
    const { makeWorktrees } = await import("./isolated_steps.ts");
    await makeWorktrees(driver, unready);
  }
}

function isFailureOf(step: string, fact: Trace): boolean {
  const failed = fact.kind === "retried" || (fact.kind === "finished" && fact.status === "failed");
  return failed && fact.step === step;
}
