/**
 * Running one scenario.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { isContainer, type Plan } from "../workflow/plan.ts";
import type { Builtins } from "../run/builtins/builtin.ts";
import { describeSimulationEnd, unmetExpectations } from "./expectations.ts";
import type { Backdrop } from "./memory_files.ts";
import { isResult, type Reply } from "./reply.ts";
import { ReplyBook } from "./reply_book.ts";
import type { Failure, Rule, Scenario } from "./scenario.ts";
import { Simulation } from "./simulation.ts";
import { isInserted } from "./overlaid_scenario.ts";
import { siteOf, type StepSite } from "./sites.ts";
import { withStandIns } from "./stand_in.ts";
import { promptOf, VisitLog } from "./visits.ts";

/** A step that takes more replies than this is in a loop that the scenario never leaves. */
const MAX_REPLIES_TO_A_STEP = 2_000;

export interface Played {
  failures: Failure[];
  /** Absent when the run could not start. */
  log?: VisitLog;
  book: ReplyBook;
}

export async function playScenario(
  plan: Plan,
  scenario: Scenario,
  builtins: Builtins,
  backdrop?: Backdrop,
): Promise<Played> {
  const { rules, setup, at } = scenario;
  const book = new ReplyBook(rules);
  let log: VisitLog | undefined;
  try {
    log = new VisitLog(Simulation.start(planFor(plan, rules), { backdrop, ...setup }, builtins));
    await answerAll(log, book, scenario);
  } catch (error) {
    if (!(error instanceof MaestroError)) throw error;
    // The engine's advice is about the command line.
    return { failures: [{ message: error.message, at }], log, book };
  }
  const unused = rules.filter((rule) =>
    !rule.shared && !rule.replies.every(({ real }) => real) && book.usedOf(rule) < rule.replies.length
  );
  return {
    failures: [...unmetExpectations(scenario, log), ...unused.map((rule) => unusedReplies(rule, book))],
    log,
    book,
  };
}

/** A container that is given a result is not entered. Only a pattern that ends in its very id can do that. */
function planFor(plan: Plan, rules: Rule[]): Plan {
  const entered = new Map<StepSite, boolean>();
  for (const { pattern, replies } of rules) {
    const first = replies.find(isResult);
    for (const site of first ? pattern.sitesIn(plan) : []) {
      if (!isContainer(site.node) || !pattern.text.endsWith(site.node.id) || entered.has(site)) continue;
      entered.set(site, first!.real === true);
    }
  }
  return withStandIns(plan, [...entered.keys()].filter((site) => !entered.get(site)));
}

/** Goes round the open steps, oldest first, until none has a reply. */
async function answerAll(
  log: VisitLog,
  book: ReplyBook,
  { waits, order = [], expect }: Scenario,
): Promise<void> {
  const { simulation } = log;
  const counts = new Map<string, number>();
  const replyTo = (step: string): Reply | undefined => {
    const need = simulation.needOf(step);
    if (!need || need === "stuck") return undefined;
    const visit = log.latest(step);
    if (expect.prompts) visit.prompts.push(promptOf(simulation, step));
    if (need === "decision") {
      const offered = simulation.optionsOf(step);
      const reply = book.take(
        step,
        visit.segments,
        "decisions",
        ({ option }) => offered.some(({ id }) => id === option),
      );
      return reply && isResult(reply) ? { option: reply.option } : reply;
    }
    const given = book.take(step, visit.segments, "results", () => true);
    return given ?? (simulation.isRunnable(step) ? { real: true } : waits ? undefined : {});
  };

  const answer = async (step: string): Promise<boolean> => {
    const reply = replyTo(step);
    if (!reply) return false;
    counts.set(step, (counts.get(step) ?? 0) + 1);
    if (counts.get(step)! > MAX_REPLIES_TO_A_STEP) {
      const advice = "A lone reply is given every time: write a list that leaves the loop";
      throw new MaestroError(
        "usage",
        `"${step}" came round more than ${MAX_REPLIES_TO_A_STEP} times. ${advice}`,
      );
    }
    await simulation.give(step, reply);
    log.catchUp();
    return true;
  };

  for (const step of order) {
    // A step that an overlay inserted may stand in the way.
    for (let moved = true; moved && !simulation.needOf(step);) {
      const inserted = simulation.open().find((open) => isInserted(siteOf(simulation.run.plan, open)));
      moved = inserted !== undefined && await answer(inserted);
    }
    if (await answer(step)) continue;
    throw new MaestroError(
      "usage",
      `"${step}" is next in "order", but cannot be answered: the run ${describeSimulationEnd(simulation)}`,
    );
  }
  for (let moved = true; moved;) {
    moved = false;
    for (const step of simulation.open()) moved = await answer(step) || moved;
  }
}

function unusedReplies(rule: Rule, book: ReplyBook): Failure {
  const { pattern, replies, at } = rule;
  const used = book.usedOf(rule);
  const message = used
    ? `Only ${used} of the ${replies.length} replies to "${pattern.text}" ${used === 1 ? "was" : "were"} used`
    : `No reply to "${pattern.text}" was used`;
  return { message, at };
}
