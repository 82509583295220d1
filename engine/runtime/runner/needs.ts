import { tokenOf } from "../../run/address.ts";
import type { AskAction } from "../../run/actions.ts";
import { runningLanes } from "../../run/flow/lanes.ts";
import { whyUnresolved } from "../../run/masked.ts";
import type { Run } from "../../run/run.ts";
import { type Frontier, questionsOf } from "../../run/serve.ts";
import type { RunStatus } from "../../run/state.ts";
import type { Attempt } from "../exec.ts";
import { autoBuiltins, runsAutomatically } from "../offer.ts";
import type { Ending, Obstacle } from "./types.ts";

/** What a run needs of the runner, as of one look. */
export interface Needs {
  ending?: Ending;
  /** Scripts and served built-ins. */
  attempts: Attempt[];
  /** Whether there are built-ins to call or child runs to start. */
  chores: boolean;
  agents: boolean;
  questions: AskAction[];
  children: string[];
  /** The tokens of all that is open. Work under any other is no longer wanted. */
  open: Set<string>;
  /** When to look again, and whether that is for a retry, which is worth waiting for. */
  dueAt?: number;
  backingOff: boolean;
  /** Why the run stands still, if it does. */
  obstacles: Obstacle[];
}

export function needsOf(run: Run, frontier: Frontier): Needs {
  const { slug, steps } = run.state;
  const automatic = new Set(runsAutomatically() ? autoBuiltins(run, frontier) : []);
  const lanes = runningLanes(run, frontier.parents);
  const agents = [...frontier.workers, ...frontier.leads];
  const questions = questionsOf(run, frontier);
  const entries = Array.from(run.cursors, (step) => steps[step]);
  const stopped = (kind: "agent" | "claimed" | "paused", paths: string[]): Obstacle[] =>
    paths.map((step) => ({ kind, slug, step }));
  return {
    ending: endingOf(run.state.run),
    attempts: [...frontier.builtins.filter((step) => !automatic.has(step)), ...frontier.scripts]
      .map((step) => ({ step, token: steps[step].token! })),
    chores: automatic.size > 0 || lanes.some((lane) => lane.run === undefined),
    agents: agents.length > 0,
    questions,
    children: lanes.flatMap((lane) => lane.run ?? []),
    open: new Set([...entries.map(tokenOf), ...questions.map(({ token }) => token)]),
    dueAt: frontier.dueAt,
    backingOff: frontier.dueAt !== undefined &&
      entries.some(({ not_before_ms = 0 }) => not_before_ms >= frontier.dueAt!),
    obstacles: [
      ...questions.map((question): Obstacle => ({ kind: "question", slug, step: question.step, question })),
      ...stopped("agent", agents),
      ...stopped("claimed", frontier.claimed),
      ...stopped("paused", run.state.run.pause ? frontier.held : []),
      ...frontier.unresolved.map((step): Obstacle => ({
        kind: "unresolved",
        slug,
        step,
        reason: whyUnresolved(run, step),
      })),
    ],
  };
}

function endingOf({ status, outputs = {}, reason = "" }: RunStatus): Ending | undefined {
  if (status === "done") return { status, outputs };
  return status === "failed" ? { status, reason } : undefined;
}
