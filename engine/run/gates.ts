/**
 * Gates, authored and synthesized: what they ask, and what each answer does.
 *
 * @module
 */
import { graphsIn, graphsUnder } from "../workflow/graph.ts";
import type { GateNode, GateOption, Node } from "../workflow/plan.ts";
import { didYouMean } from "../workflow/suggest.ts";
import { renderText } from "../workflow/template.ts";
import { quoteAll } from "../workflow/text.ts";
import type { GateAction, InputAction } from "./actions.ts";
import { openStep, refusal, tokenOf } from "./address.ts";
import type { Decided, InputGiven } from "./events.ts";
import { advance, attempt, endRun, finish, goTo, visit } from "./flow.ts";
import { decideLane } from "./lanes.ts";
import { lookupAt } from "./lookup.ts";
import { differingPaths } from "./paths.ts";
import { filesShown } from "./prepare.ts";
import { redact } from "./redact.ts";
import { resetSteps, stepBefore } from "./reset.ts";
import type { Run } from "./run.ts";
import { locate, type Place } from "./scope.ts";
import { type GateDecision, timestamp, type Via } from "./state.ts";

const SYNTHESIZED = {
  fail: { retry: "Try the step again", skip: "Skip it and go on", abort: "Abort" },
  exhausted: { continue: "Allow one more pass", abort: "Abort" },
  branch_fail: { retry: "Run it again", skip: "Go on without it", abort: "Abort" },
  proof: { retry: "Do that work again", continue: "Go on without the files", abort: "Abort" },
};

export function gateAction(run: Run, step: string): GateAction {
  const place = locate(run, step);
  const entry = run.entry(step)!;
  const token = tokenOf(entry);
  if (entry.pending_ask) {
    const { kind, reason } = entry.pending_ask;
    // Skipping a container would go around the gates inside it, so it takes the same kind of answer.
    const direct = kind !== "exhausted" && needsDirectAnswer(run, place.node);
    return { ...synthesized(step, token, kind, reason), ...(direct && { confirm: "direct" }) };
  }
  const node = place.node as GateNode;
  const lookup = lookupAt(run, place);
  return {
    action: "ask_gate",
    step,
    token,
    prompt: renderText(node.prompt, lookup),
    options: node.options.map(({ id, label, input }) => ({ id, label, ...(input && { input }) })),
    ...(entry.shown && { show: Object.keys(entry.shown) }),
    ...(node.confirm && { confirm: node.confirm }),
  };
}

/** The gate that holds the whole run while proof is missing. */
export function proofGate(run: Run): GateAction | undefined {
  const lost = run.state.run.lost_proof;
  if (!lost) return undefined;
  const lines = Object.entries(lost.files).map(([step, files]) => `${files.join(", ")} (from "${step}")`);
  const more = lines.length > 10 ? `, and those of ${lines.length - 10} more steps` : "";
  const reason = `Files that proved finished work are gone: ${lines.slice(0, 10).join("; ")}${more}`;
  return synthesized(Object.keys(lost.files)[0], lost.token, "proof", reason);
}

export function inputAction(run: Run, step: string): InputAction {
  const { token, pending_gate_input } = run.entry(step)!;
  const { option, field } = pending_gate_input!;
  const { label } = optionOf(locate(run, step), option);
  return {
    action: "ask_input",
    step,
    token: token!,
    prompt: `${label}: please give the ${field}.`,
    option,
    field,
  };
}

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
      `Give its ${pending_gate_input.field} with "maestro gate-input-record"`,
    );
  }
  const action = gateAction(run, path);
  const { id: option, input: field } = chosenOption(run, action, event);
  if (!pending_ask) refuseIfShownChanged(run, place);

  const entry = run.edit(path);
  entry.reported = action.token;
  if (pending_ask) {
    record(run, path, option, event.via, { synthesized: pending_ask.kind });
    delete entry.pending_ask;
    run.dropCursor(path);
    if (pending_ask.kind === "branch_fail") decideLane(run, place, pending_ask.branch!, option);
    else decideOwnGate(run, place, option);
  } else if (field && !event.input?.trim()) {
    entry.pending_gate_input = { option, field, via: event.via };
    entry.token = run.newToken();
  } else pass(run, place, option, event.via, event.input);
}

export function giveInput(run: Run, event: InputGiven): void {
  const place = openStep(run, event);
  const pending = run.entry(place.path)!.pending_gate_input;
  if (!pending) throw refusal(run, `Step "${place.path}" is not waiting for text`);
  if (!event.input.trim()) {
    throw refusal(run, `The ${pending.field} cannot be blank`, "Ask the person for it again");
  }
  refuseIfShownChanged(run, place);
  const entry = run.edit(place.path);
  entry.reported = entry.token;
  pass(run, place, pending.option, pending.via, event.input, event.via);
}

function refuseIfShownChanged(run: Run, place: Place): void {
  const { shown } = run.entry(place.path)!;
  const changed = shown ? differingPaths(shown, filesShown(run, place as Place<GateNode>)) : [];
  if (!changed.length) return;
  throw refusal(
    run,
    `${
      changed.slice(0, 5).join(", ")
    } changed after "${place.path}" was asked, so the answer was not recorded`,
    `Run "maestro next --slug ${run.state.slug}" and ask again`,
  );
}

function pass(run: Run, place: Place, choice: string, via: Via, text?: string, textVia = via): void {
  const { to, input: field } = optionOf(place, choice);
  const input = text?.trim() ? redact(run, text) : undefined;
  const entry = run.edit(place.path);
  entry.via = via;
  record(run, place.path, choice, via, {
    ...(input && { input }),
    ...(textVia !== via && { input_via: textVia }),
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
  attempt(run, place);
}

function decideLostProof(run: Run, gate: GateAction, event: Decided): void {
  if (event.step !== gate.step || (event.token ?? gate.token) !== gate.token) {
    throw refusal(run, `The run is waiting for a decision about missing files at "${gate.step}"`);
  }
  const { id: option } = chosenOption(run, gate, event);
  const { files } = run.state.run.lost_proof!;
  delete run.state.run.lost_proof;
  record(run, gate.step, option, event.via, { synthesized: "proof" });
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
  if (gate.confirm && via === "lead") {
    const slug = `--slug ${run.state.slug}`;
    throw refusal(
      run,
      `"${gate.step}" takes its answer directly from a person, not through the lead`,
      `Ask them to run "maestro answer ${slug}" in a terminal or to answer in "maestro ui", then run "maestro wait ${slug}"`,
    );
  }
  return chosen;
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

function synthesized(
  step: string,
  token: string,
  kind: keyof typeof SYNTHESIZED,
  reason: string,
): GateAction {
  const options = Object.entries(SYNTHESIZED[kind]).map(([id, label]) => ({ id, label }));
  return {
    action: "ask_gate",
    step,
    token,
    prompt: `${reason}\nWhat should happen?`,
    options,
    synthesized: kind,
  };
}

function optionOf({ node }: Place, id: string): GateOption {
  return (node as GateNode).options.find((option) => option.id === id)!;
}

function needsDirectAnswer(run: Run, node: Node): boolean {
  if (node.type === "script") return node.confirm === "direct";
  const graphs = [...graphsUnder(run.plan, graphsIn(run.plan, node))];
  return graphs.some(({ nodes }) => nodes.some((inner) => "confirm" in inner && inner.confirm));
}
