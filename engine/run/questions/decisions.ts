/**
 * What a person's answer at a gate does.
 *
 * @module
 */
import type { GateNode } from "../../workflow/plan.ts";
import { didYouMean } from "../../base/suggest.ts";
import { quoteAll } from "../../base/text.ts";
import type { GateAction } from "../actions.ts";
import { openStep, refusal } from "../address.ts";
import type { Decided, InputGiven } from "../events.ts";
import { advance, endRun, finish, goTo, startAttempt, visit } from "../flow/flow.ts";
import { directOptions } from "./direct.ts";
import { decideBudget } from "./budget.ts";
import { gateAction, inputAction, optionOf, proofGate } from "./gates.ts";
import { decideLane } from "../flow/lanes.ts";
import { differingPaths } from "../paths.ts";
import { filesShown } from "../flow/prepare.ts";
import { resetSteps, stepBefore } from "../flow/reset.ts";
import type { Run } from "../run.ts";
import { locate, type Place } from "../scope.ts";
import { type GateDecision, timestamp, type Via } from "../state.ts";

export function decide(run: Run, event: Decided): void {
  const lost = proofGate(run);
  if (lost) return decideLostProof(run, lost, event);

  const place = openStep(run, event);
  const { node, path } = place;
  const { pending_ask, pending_gate_input } = run.entry(path)!;
  if (!pending_ask && node.type !== "gate") {
    throw refusal(run, `Step "${path}" is not waiting for a decision`);
  }
  if (pending_gate_input) {
    throw refusal(
      run,
      `"${pending_gate_input.option}" was already chosen at "${path}"`,
      `Give its ${pending_gate_input.field} with "maestro gate-input-record", or add --back there to choose again`,
    );
  }
  const action = gateAction(run, path);
  const { id: option, input: field } = chosenOption(run, action, event);
  if (!pending_ask) refuseIfShownChanged(run, place);

  const entry = run.edit(path);
  entry.reported = action.token;
  if (pending_ask) {
    record(run, path, option, event.via, { synthesized: pending_ask.kind, ...wordsOf(event) });
    delete entry.pending_ask;
    run.dropCursor(path);
    if (pending_ask.kind === "branch_fail") decideLane(run, place, pending_ask.branch!, option);
    else if (pending_ask.kind === "budget") decideBudget(run, path, option);
    else decideOwnGate(run, place, option);
  } else if (field && !event.input?.trim()) {
    entry.pending_gate_input = { option, field, via: event.via, ...wordsOf(event) };
    entry.token = run.newToken();
  } else pass(run, place, { option, via: event.via }, event);
}

export function giveInput(run: Run, event: InputGiven): void {
  const place = openStep(run, event);
  const pending = run.entry(place.path)!.pending_gate_input;
  if (!pending) throw refusal(run, `Step "${place.path}" is not waiting for text`);
  if (event.back) {
    const asked = { pending_gate_input: undefined, reported: undefined, token: run.newToken() };
    return void Object.assign(run.edit(place.path), asked);
  }
  if (event.via === "lead" && inputAction(run, place.path).confirm) throw needsDirectAnswer(run, place.path);
  if (!event.input.trim()) {
    throw refusal(run, `The ${pending.field} cannot be blank`, "Ask the person for it again");
  }
  refuseIfShownChanged(run, place);
  const entry = run.edit(place.path);
  entry.reported = entry.token;
  pass(run, place, pending, event);
}

function refuseIfShownChanged(run: Run, place: Place): void {
  const { shown } = run.entry(place.path)!;
  const changed = shown ? differingPaths(shown, filesShown(run, place as Place<GateNode>)) : [];
  if (!changed.length) return;
  const listed = changed.slice(0, 5).join(", ");
  throw refusal(
    run,
    `${listed} changed after "${place.path}" was asked, so the answer was not recorded`,
    `Run "maestro next --slug ${run.state.slug}" and ask again`,
  );
}

/** @param last The event that completes the decision, with its text if it has any. */
function pass(
  run: Run,
  place: Place,
  { option: choice, via, said }: Pick<GateDecision, "option" | "via" | "said">,
  last: Decided | InputGiven,
): void {
  const { input: text, via: textVia } = last;
  const { to, input: field } = optionOf(place, choice);
  const input = text?.trim() ? text : undefined;
  const entry = run.edit(place.path);
  entry.via = via;
  record(run, place.path, choice, via, {
    ...(input && { input }),
    ...(textVia !== via && { input_via: textVia }),
    ...(said === undefined ? wordsOf(last) : { said }),
    ...(entry.shown && { shown: entry.shown }),
  });
  finish(run, place, "done", { choice, ...(field && { [field]: input! }) });
  run.tell({ kind: "routed", step: place.path, to, by: "option", choice });
  goTo(run, place, to, true);
}

function decideOwnGate(run: Run, place: Place, option: string): void {
  const entry = run.edit(place.path);
  if (option === "continue") return visit(run, place);
  if (option === "abort") return goTo(run, place, "abort");
  if (option === "skip") {
    finish(run, place, "skipped", entry.outputs, entry.reason);
    return advance(run, place, { byDefault: true });
  }
  entry.attempts = 0;
  delete entry.finished_at;
  delete entry.duration_ms;
  run.tell({ kind: "retried", step: place.path, reason: entry.reason ?? "" });
  startAttempt(run, place);
}

function decideLostProof(run: Run, gate: GateAction, event: Decided): void {
  if (event.step !== gate.step || (event.token ?? gate.token) !== gate.token) {
    throw refusal(run, `The run is waiting for a decision about missing files at "${gate.step}"`);
  }
  const { id: option } = chosenOption(run, gate, event);
  const { files } = run.state.run.lost_proof!;
  delete run.state.run.lost_proof;
  record(run, gate.step, option, event.via, { synthesized: "proof", ...wordsOf(event) });
  run.edit(gate.step).reported = gate.token;
  if (option === "abort") return endRun(run, { failure: gate.prompt.split("\n")[0] });
  // A step that lies ahead on this lap is going to be done again anyway.
  const behind = Object.keys(files).filter((step) => !stepBefore(run, locate(run, step)));
  for (const [step, gone] of Object.entries(files)) {
    const entry = run.edit(step);
    entry.proof = Object.fromEntries(
      Object.entries(entry.proof ?? {}).filter(([path]) => !gone.includes(path)),
    );
  }
  if (option === "retry") resetSteps(run, behind, false);
}

function chosenOption(run: Run, gate: GateAction, { option, via }: Decided): GateAction["options"][number] {
  const ids = gate.options.map(({ id }) => id);
  const chosen = gate.options.find(({ id }) => id === option);
  if (!chosen) {
    throw refusal(
      run,
      `"${gate.step}" has no option "${option}"${didYouMean(option, ids)}`,
      `Its options are ${quoteAll(ids)}`,
    );
  }
  const direct = gate.confirm && (!gate.synthesized || directOptions(run, gate.step).includes(option));
  if (direct && via === "lead") throw needsDirectAnswer(run, gate.step);
  return chosen;
}

export function needsDirectAnswer(run: Run, step: string): Error {
  const slug = `--slug ${run.state.slug}`;
  return refusal(
    run,
    `"${step}" takes its answer directly from a person, not through the lead`,
    "With hooks, ask it again: in your question tool or, where you ask in chat, for an option's number. " +
      `Otherwise ask them to run "maestro answer ${slug}" in a terminal or to answer in "maestro ui", ` +
      `then run "maestro wait ${slug}"`,
  );
}

function wordsOf({ said }: Decided | InputGiven): Pick<GateDecision, "said"> {
  return said === undefined ? {} : { said: said };
}

function record(run: Run, step: string, option: string, via: Via, more: Partial<GateDecision>): void {
  run.addDecision({
    step,
    option,
    at: timestamp(run.world.now()),
    visit: run.entry(step)!.visits,
    via,
    ...more,
  });
}
