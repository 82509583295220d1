/**
 * Matching a report to the attempt or question that it answers.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { quoteAll } from "../base/text.ts";
import { type Run, serialOf } from "./run.ts";
import { isWithinStep, locate, type Place } from "./scope.ts";
import type { StepEntry } from "./state.ts";

interface Address {
  step: string;
  token?: string;
}

/** The token that a report for this step must carry. */
export function tokenOf(entry: Readonly<StepEntry>): string {
  return entry.pending_ask?.token ?? entry.token!;
}

/** Whether this very report has been recorded already. */
export function isRepeat(run: Run, { step, token }: Address): boolean {
  return token !== undefined && run.entry(step)?.reported === token;
}

/** Whether an attempt still waits for its result. */
export function isOpenAttempt(run: Run, { step, token }: Required<Address>): boolean {
  const entry = run.entry(step);
  return run.cursors.has(step) && entry?.token === token && !entry.pending_ask;
}

/** Whether `pause --at` is holding a step back. */
export function isHeld(run: Run, path: string): boolean {
  const at = run.state.run.pause?.at;
  return at !== undefined && (isWithinStep(path, at) || path.endsWith(`/${at}`) || path.includes(`/${at}/`));
}

export function refusal(run: Run, message: string, advice?: string): MaestroError {
  return new MaestroError(
    "transition",
    message,
    advice ?? `Run "maestro next --slug ${run.state.slug}" to see what is due`,
  );
}

/** Whether the engine turned an event down, as opposed to failing. */
export function isRefusal(error: unknown): error is MaestroError {
  return error instanceof MaestroError && error.kind === "transition";
}

/** @throws {MaestroError} Unless the step is open, under this token if one is given. */
export function openStep(run: Run, { step, token }: Address): Place {
  const place = locate(run, step);
  if (!run.cursors.has(step)) {
    const { status } = run.state.run;
    const active = [...run.cursors].slice(0, 5);
    const instead = status === "running" ? `active: ${quoteAll(active)}` : `the run is ${status}`;
    throw refusal(run, `Step "${step}" is not active (${instead})`);
  }
  const entry = run.entry(step)!;
  const { lost_proof, pause } = run.state.run;
  if (lost_proof) {
    throw refusal(run, "The run is waiting for a decision about missing files, so nothing was recorded");
  }
  if (token !== undefined && token !== tokenOf(entry)) {
    throw refusal(
      run,
      `Token "${token}" is not that of the current attempt of "${step}", so nothing was recorded`,
    );
  }
  // Work that was open when a pause began may still be reported.
  if (isHeld(run, step) || serialOf(tokenOf(entry)) > (pause?.after ?? Infinity)) {
    throw refusal(run, `The run is paused at "${step}"`, 'A person goes on with "maestro resume"');
  }
  if (entry.unresolved && !entry.pending_ask) throw unresolvedError(run, step);
  return place;
}

export function unresolvedError(run: Run, step: string): MaestroError {
  return refusal(
    run,
    `Cannot serve step "${step}": ${run.entry(step)!.unresolved}`,
    `Everything reported so far is recorded. Supply what is missing and run "maestro next --slug ${run.state.slug}", ` +
      'or fix the workflow and run "maestro rebase"',
  );
}
