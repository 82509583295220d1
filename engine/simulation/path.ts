/**
 * Comparing the steps that ran with an expected path.
 *
 * @module
 */
import { isWithinStep } from "../run/scope.ts";
import { ANY_STEPS } from "./scenario.ts";
import { StepPattern } from "./step_pattern.ts";
import type { Visit } from "./visits.ts";

const MAX_STEPS_LISTED = 24;

export interface Departure {
  /** The expected step that did not come; absent when the run went on past the last. */
  index?: number;
  message: string;
  details: string[];
}

/** Where the run left the path; nothing when it kept to it. */
export function departureFrom(path: string[], ran: Visit[]): Departure | undefined {
  const patterns = path.map((step) => step === ANY_STEPS ? undefined : new StepPattern(step));
  const visits = inView(patterns.flatMap((pattern) => pattern ?? []), ran);
  let [wanted, seen] = [0, 0];
  let furthest = { wanted, seen };
  let gap: typeof furthest | undefined;
  while (seen < visits.length || wanted < path.length) {
    if (wanted < path.length && !patterns[wanted]) gap = { wanted: ++wanted, seen };
    else if (seen < visits.length && patterns[wanted]?.matches(visits[seen].segments)) {
      [wanted, seen] = [wanted + 1, seen + 1];
    } else if (gap && gap.seen < visits.length) [wanted, seen] = [gap.wanted, ++gap.seen];
    else return describe(path, visits, furthest.wanted, furthest.seen);
    if (wanted > furthest.wanted) furthest = { wanted, seen };
  }
}

/** The last steps of a path, for a message. */
export function listSteps(visits: { step: string }[]): string {
  const steps = visits.slice(-MAX_STEPS_LISTED).map(({ step }) => step);
  return [...visits.length > steps.length ? ["…"] : [], ...steps].join(" > ") || "(no step)";
}

export function describeHowReached({ cause }: Visit): string[] {
  if (!cause) return [];
  const { step, by, choice, why } = cause;
  const how = by === "option"
    ? `the option "${choice}"`
    : by !== "route"
    ? by
    : why
    ? `route ${Number(choice) + 1}`
    : "the default route";
  return [`came by ${how} of "${step}"${why ? `: ${why}` : ""}`];
}

/** The top-level steps and those of each scope that the path looks into, whose container may then go unnamed. */
function inView(patterns: StepPattern[], ran: Visit[]): Visit[] {
  const visits = ran.filter(({ segments, added }) =>
    added
      ? patterns.some((pattern) => pattern.matches(segments))
      : segments.length === 1 || patterns.some((pattern) => pattern.sharesScopeWith(segments))
  );
  const inner = visits.filter(({ segments }) => segments.length > 1);
  if (!inner.length) return visits;
  return visits.filter(({ step, segments }) =>
    patterns.some((pattern) => pattern.matches(segments)) ||
    !inner.some((other) => other.step !== step && isWithinStep(other.step, step))
  );
}

function describe(path: string[], visits: Visit[], wanted: number, seen: number): Departure {
  const after = seen ? `After "${visits[seen - 1].step}"` : "At the start";
  const next = visits[seen];
  const index = wanted < path.length ? wanted : undefined;
  if (path[wanted - 1] === ANY_STEPS) {
    return {
      index,
      message: `${after} the run never came to "${path[wanted]}"`,
      details: [`path: ${listSteps(visits)}`],
    };
  }
  const instead = next ? `went to "${next.step}"` : "stopped";
  const expected = index === undefined ? "stopping" : `${next ? "" : "going to "}"${path[wanted]}"`;
  return {
    index,
    message: `${after} the run ${instead} instead of ${expected}`,
    details: [
      `expected: ${listSteps(path.slice(0, wanted + 1).map((step) => ({ step })))}`,
      `actual:   ${listSteps(visits.slice(0, seen + 1))}`,
      ...next ? describeHowReached(next) : [],
    ],
  };
}
