/**
 * Judging and recording what agents, scripts and built-ins report.
 *
 * @module
 */
import { isValues, type Values } from "../../base/json.ts";
import { type Check, COMMAND_CHECK, commandChecksOf, isTask, type TaskNode } from "../../workflow/plan.ts";
import { truncate } from "../../base/text.ts";
import { renderValue } from "../../workflow/templates/template.ts";
import { openStep, refusal } from "../address.ts";
import { rememberResult } from "../flow/cache.ts";
import type { Completed, Exited, Failed } from "../events.ts";
import { failAttempt, succeed } from "../flow/flow.ts";
import { lookupAt } from "../lookup.ts";
import { describeExit, quotedLogTail } from "./cause.ts";
import { commandLine, scriptAction } from "./launch.ts";
import { isPending, pollAgain } from "./poll.ts";
import { tokensIn } from "./telemetry.ts";
import { keptOutputs, outputProblems, stdoutFields } from "./outputs.ts";
import { inspectProof, type Proof } from "./proof.ts";
import type { Run } from "../run.ts";
import { findPlace, type Place } from "../scope.ts";
import type { StepEntry } from "../state.ts";

/** A result that may be recorded. */
export interface ResultVerdict {
  place: Place<TaskNode>;
  outputs: Values;
  proof?: Proof;
  /** Why the attempt has failed, before any check has run. */
  failure?: string;
}

/**
 * Judges a result, changing nothing.
 *
 * @throws {MaestroError} If it must be refused. An agent can then repair it without spending an attempt.
 */
export function judge(run: Run, event: Completed | Exited): ResultVerdict {
  const place = openTask(run, event);
  const { node, path } = place;
  if (run.entry(path)!.checking !== undefined) return judgeCheck(run, place, event);
  if (event.type === "exit") {
    if (node.type !== "script") {
      throw refusal(run, `Step "${path}" is not a script`, "Report it with --outputs");
    }
    const { exitCode, log, edited } = event;
    const fields = stdoutFields(run.plan, node, event);
    const unfit = typeof fields === "string";
    // A wrapper may exit 0 and print the `exit_code` that its routes are to read. A real failure is never hidden.
    const outputs = {
      exit_code: exitCode,
      ...(log && { log }),
      ...(unfit ? {} : fields),
      ...(edited && { edited }),
    };
    if (exitCode === 0) {
      return unfit ? { place, outputs, failure: fields } : assess(run, place, outputs, true);
    }
    return { place, outputs: { ...outputs, exit_code: exitCode }, failure: describeExit(event) };
  }
  if (node.type === "script") {
    throw refusal(
      run,
      `Step "${path}" is a script`,
      'Run the "command" that came with it, or report --exit-code',
    );
  }
  if (node.type === "builtin") {
    const outputs = event.outputs;
    return event.complaints?.length ? { place, outputs } : assess(run, place, outputs, true);
  }

  // Judged here, so that one worker's bad reply does not hold up the rest of its batch.
  if (!isValues(event.outputs)) throw refusal(run, `The outputs of "${path}" must be a JSON object`, REPAIR);
  const { unchanged, ...rest } = event.outputs;
  const reported = node.outputs?.unchanged ? event.outputs : rest;
  const verdict = assess(run, place, reported, event.unchanged === true || unchanged === true);
  if (verdict.failure) throw refusal(run, `Cannot complete "${path}": ${verdict.failure}`, REPAIR);
  return { ...verdict, outputs: keptOutputs(run.plan, node.outputs, reported) };
}

/** The artifacts are looked at again, since a command may have changed them. */
function judgeCheck(run: Run, place: Place<TaskNode>, event: Completed | Exited): ResultVerdict {
  if (event.type !== "exit") throw refusal(run, `The result of "${place.path}" is in, and is being checked`);
  const { outputs } = run.entry(place.path)!;
  const proof = inspectProof(run, place.path, true);
  if (!event.exitCode) return { place, outputs, proof, failure: proof.problems.join("; ") || undefined };
  const command = truncate(commandLine(scriptAction(run, place.path).argv), 200);
  const failure = `The check \`${command}\` failed: ${describeExit(event)}\n${quotedLogTail(run, event.log)}`;
  return { place, outputs, failure: failure.trimEnd() };
}

const REPAIR = 'Nothing was recorded. Repair it and report again, or give up the attempt with "maestro fail"';

/** The built-in checks that a result must pass, with their arguments filled in. */
export function checksOf(run: Run, { place, outputs, failure }: ResultVerdict): Check[] {
  if (failure || !place.node.checks || run.entry(place.path)!.checking !== undefined) return [];
  const lookup = lookupAt(run, place, { expandEnv: true, provisional: { path: place.path, outputs } });
  return place.node.checks.filter(({ call }) => call !== COMMAND_CHECK).map((check) => ({
    call: check.call,
    with: renderValue(check.with, lookup) as Values,
  }));
}

export function recordResult(run: Run, event: Completed | Exited): void {
  const { place, outputs, proof, failure } = judge(run, event);
  const entry = acknowledge(run, place, event);
  if (event.type === "exit" && isPending(run, place, event)) return pollAgain(run, place, event, outputs);
  const complaint = failure ??
    (event.complaints?.length ? event.complaints.join("\n") : undefined);
  if (complaint !== undefined) {
    entry.outputs = outputs;
    return failAttempt(run, place, complaint);
  }
  const checking = (entry.checking ?? -1) + 1;
  if (checking < commandChecksOf(place.node).length) {
    return void Object.assign(entry, { outputs, checking, token: run.newToken() });
  }
  if (entry.artifact) entry.proof = proof!.hashes;
  if (proof?.unchanged.length && place.node.type === "agent") entry.unchanged = proof.unchanged;
  rememberResult(run, place, { outputs, proof: proof!.hashes });
  if (run.state.kept) dropStaleKept(run, place, proof!);
  succeed(run, place, outputs);
}

/** Work done again may undermine what a rebase kept: an agent's may have changed what scripts saw, a new artifact anything. */
function dropStaleKept(run: Run, { node, path }: Place<TaskNode>, proof: Proof): void {
  if (proof.unchanged.length < (run.entry(path)!.artifact?.length ?? 0)) run.dropKept();
  else if (node.type === "agent") {
    run.dropKept(Object.keys(run.state.kept!).filter((step) => findPlace(run, step)?.node.type !== "agent"));
  }
}

export function recordFailure(run: Run, event: Failed): void {
  const place = openTask(run, event);
  acknowledge(run, place, event).outputs = {};
  failAttempt(run, place, event.reason, event.final);
}

function assess(run: Run, place: Place<TaskNode>, outputs: Values, vouched: boolean): ResultVerdict {
  const proof = inspectProof(run, place.path, vouched);
  const problems = [...outputProblems(place.node.outputs, outputs), ...proof.problems];
  return { place, outputs, proof, ...(problems.length && { failure: problems.join("; ") }) };
}

function acknowledge(run: Run, { path }: Place, event: Completed | Exited | Failed): StepEntry {
  const entry = run.edit(path);
  entry.reported = entry.token;
  if (entry.worktree && event.type !== "fail" && event.tip) {
    entry.worktree = { ...entry.worktree, tip: event.tip };
  }
  if (entry.checking === undefined) entry.via = event.via;
  const tokens = tokensIn(event.telemetry ?? {});
  if (tokens) run.state.run.tokens = (run.state.run.tokens ?? 0) + tokens;
  if (event.telemetry) entry.telemetry = event.telemetry;
  return entry;
}

function openTask(run: Run, event: Completed | Exited | Failed): Place<TaskNode> {
  const place = openStep(run, event);
  const { node, path } = place;
  if (node.type === "gate" || run.entry(path)!.pending_ask) {
    throw refusal(
      run,
      `Step "${path}" is waiting for a person's decision`,
      'Ask them, then use "maestro gate-record"',
    );
  }
  if (node.type === "interview") {
    throw refusal(
      run,
      `Step "${path}" is an interview`,
      'Ask the person, then use "maestro interview-record"',
    );
  }
  if (!isTask(node)) throw refusal(run, `Step "${path}" finishes when its child runs do`);
  const enginesOwn = run.entry(path)!.checking !== undefined || node.type === "builtin" ||
    (node.type === "script" && (node.confirm || node.sandbox));
  if (enginesOwn && event.via !== "engine") {
    throw refusal(
      run,
      `The result of "${path}" cannot be reported by hand: only Maestro can report it`,
      'Run the "command" that "maestro next" gives for it. If you may not, stop and tell the person',
    );
  }
  return { ...place, node };
}
