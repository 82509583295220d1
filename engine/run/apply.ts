import type { GateNode } from "../workflow/plan.ts";
import { isRepeat, refusal } from "./address.ts";
import { decide, giveInput } from "./questions/decisions.ts";
import { refuseLateAnswer } from "./questions/races.ts";
import { isAnswer, OUT_OF_TIME, type RunEvent } from "./events.ts";
import { endRun, failAttempt } from "./flow/flow.ts";
import { askAboutBudget } from "./questions/budget.ts";
import { recordAnswers } from "./questions/interview_answers.ts";
import { endLane, laneAttempt } from "./flow/lanes.ts";
import { differingPaths } from "./paths.ts";
import { filesShown, prepare } from "./flow/prepare.ts";
import { vanishedProof } from "./tasks/proof.ts";
import { resetSteps } from "./flow/reset.ts";
import { recordFailure, recordResult } from "./tasks/results.ts";
import type { Outcome, Run } from "./run.ts";
import { locate, type Place } from "./scope.ts";
import { timestamp } from "./state.ts";

/**
 * Moves a run by one event, as far as it goes without anyone's help.
 *
 * @returns What changed; nothing for a repeated report or an event with no effect.
 * @throws {MaestroError} If the event is refused, in which case nothing has changed.
 */
export function applyEvent(run: Run, event: RunEvent): Outcome | undefined {
  if ("token" in event && isRepeat(run, event)) {
    if (isAnswer(event)) refuseLateAnswer(run, event);
    return undefined;
  }
  dispatch(run, event);
  return run.settle();
}

function dispatch(run: Run, event: RunEvent): void {
  const status = run.state.run;
  switch (event.type) {
    case "complete":
    case "exit":
      return recordResult(run, event);
    case "fail":
      return recordFailure(run, event);
    case "decide":
      return decide(run, event);
    case "gate-input":
      return giveInput(run, event);
    case "interview":
      return recordAnswers(run, event);
    case "note": {
      const steps = event.step === undefined ? [...run.cursors].slice(0, 20) : [locate(run, event.step).path];
      return run.addNote({ at: timestamp(run.world.now()), text: event.text, at_steps: steps });
    }
    case "pause":
      if (status.status !== "running") throw refusal(run, `Cannot pause a run that is ${status.status}`);
      status.pause = event.at === undefined
        ? { after: status.pause?.after ?? status.serial }
        : { at: event.at };
      return;
    case "unpause":
      delete status.pause;
      return;
    case "cancel":
      if (status.status !== "running") throw refusal(run, `Cannot cancel a run that is ${status.status}`);
      delete status.pause;
      return endRun(run, { failure: `Cancelled${event.reason ? `: ${event.reason}` : ""}` });
    case "over-budget":
      return askAboutBudget(run, event.step);
    case "abandon":
      if (status.status !== "running") return;
      return endRun(run, { failure: `Run "${run.state.parent?.slug}" no longer waits for this item` });
    case "resume":
      return resume(run, event.claimed);
    case "reset":
      return resetSteps(run, event.steps, event.cascade === true);
    case "refresh":
      return refresh(run);
    case "worktree":
      if (!run.cursors.has(event.step)) return;
      for (const step of [event.step, event.owner ?? event.step]) {
        if (run.entry(step)) run.edit(step).worktree = event.worktree;
      }
      return;
    case "child-started":
    case "child-ended": {
      const { step, lane } = event;
      if (laneAttempt(run, step, lane) !== event.attempt) return;
      if (event.type === "child-started") {
        status.has_children = true;
        return run.setLane(step, lane, { ...run.entry(step)!.branches![lane], run: event.slug });
      }
      const { failure, outputs = {}, skipped, tokens } = event;
      if (tokens) status.tokens = (status.tokens ?? 0) + tokens;
      return endLane(
        run,
        locate(run, step),
        lane,
        failure === undefined ? { outputs, skipped } : { failure },
      );
    }
  }
}

function resume(run: Run, claimed: string[]): void {
  const status = run.state.run;
  if (status.status !== "running") return;
  for (const step of claimed) run.edit(step).token = run.newToken();
  const files = vanishedProof(run);
  if (JSON.stringify(files) === JSON.stringify(status.lost_proof?.files ?? {})) return;
  const [step] = Object.keys(files);
  if (step === undefined) delete status.lost_proof;
  else {
    status.lost_proof = { token: run.newToken(), files };
    run.tell({ kind: "asked", step, about: "proof", reason: `Gone: ${files[step].join(", ")}` });
  }
}

function refresh(run: Run): void {
  for (const step of run.cursors) {
    const { unresolved, shown, pending_ask } = run.state.steps[step];
    if (pending_ask) continue;
    if (unresolved) {
      const before = { ...run.entry(step)! };
      prepare(run, locate(run, step));
      // Failing in the same way again is nothing to record.
      if (run.entry(step)!.unresolved === unresolved) run.replace(step, before);
    } else if (shown) {
      const now = filesShown(run, locate(run, step) as Place<GateNode>);
      if (differingPaths(shown, now).length) {
        Object.assign(run.edit(step), { shown: now, token: run.newToken(), pending_gate_input: undefined });
      }
    }
  }
  for (const [step, deadline] of run.deadlines()) {
    if (deadline > run.world.now() || run.entry(step)?.status !== "running") continue;
    failAttempt(run, locate(run, step), OUT_OF_TIME, true);
  }
}
