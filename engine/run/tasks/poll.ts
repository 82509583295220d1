/**
 * Scripts that say "not yet". Running one again is no failure and no attempt.
 *
 * @module
 */
import type { Values } from "../../base/json.ts";
import { DEFAULTS, type ScriptNode } from "../../workflow/plan.ts";
import type { Exited } from "../events.ts";
import { failAttempt } from "../flow/flow.ts";
import type { Run } from "../run.ts";
import type { Place } from "../scope.ts";
import { describeExit } from "./cause.ts";

/** A process that was killed, or never started, has not said anything. */
export function isPending(run: Run, { node, path }: Place, { exitCode, reason }: Exited): boolean {
  return node.type === "script" && node.poll?.pending.includes(exitCode) === true && !reason &&
    run.entry(path)!.checking === undefined;
}

/** The timeout counts from the first "not yet", and the last run is at its end. */
export function pollAgain(run: Run, place: Place, event: Exited, outputs: Values): void {
  const { poll, timeout = DEFAULTS.scriptTimeout } = place.node as ScriptNode;
  const entry = run.edit(place.path);
  const now = run.world.now();
  const deadline = entry.deadline_ms ??= now + timeout * 1000;
  if (now >= deadline) {
    entry.outputs = outputs;
    return failAttempt(run, place, `It was still pending after ${timeout} s: ${describeExit(event)}`);
  }
  entry.not_before_ms = Math.min(deadline, now + (poll!.every ?? DEFAULTS.pollEvery) * 1000);
  entry.token = run.newToken();
  run.state.run.first_serial = (run.state.run.first_serial ?? 0) + 1;
}
