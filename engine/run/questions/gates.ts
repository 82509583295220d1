/**
 * What gates ask, both those that an author wrote and those that the engine raises.
 *
 * @module
 */
import type { GateNode, GateOption } from "../../workflow/plan.ts";
import { renderText } from "../../workflow/templates/template.ts";
import type { GateAction, InputAction } from "../actions.ts";
import { tokenOf } from "../address.ts";
import { directOptions } from "./direct.ts";
import { divergenceGate } from "../ledger/divergence.ts";
import { conceal } from "../redact.ts";
import { lookupAt } from "../lookup.ts";
import { describeGap, wasShown } from "../paths.ts";
import type { Run } from "../run.ts";
import { locate, type Place } from "../scope.ts";

const SYNTHESIZED = {
  fail: { retry: "Try the step again", skip: "Skip it and go on", abort: "Abort" },
  exhausted: { continue: "Allow one more pass", abort: "Abort" },
  branch_fail: { retry: "Run it again", skip: "Go on without it", abort: "Abort" },
  budget: { continue: "Allow as much again", abort: "End the run" },
  proof: { retry: "Do that work again", continue: "Go on without the files", abort: "Abort" },
};

const MAX_MISSING_LISTED = 10;

export function gateAction(run: Run, step: string): GateAction {
  const place = locate(run, step);
  const entry = run.entry(step)!;
  const token = tokenOf(entry);
  if (entry.pending_ask) {
    const { kind, reason } = entry.pending_ask;
    const direct = directOptions(run, step).length > 0;
    return { ...synthesized(step, token, kind, conceal(run, reason)), ...(direct && { confirm: "direct" }) };
  }
  const node = place.node as GateNode;
  const lookup = lookupAt(run, place);
  const { shown = {} } = entry;
  const missing = Object.keys(shown).filter((path) => !wasShown(shown[path]));
  // In the prompt, so that every channel shows it.
  const gaps = missing.slice(0, MAX_MISSING_LISTED).map((path) =>
    `\nNot shown: ${path} ${describeGap(shown[path])}`
  );
  const more = missing.length > gaps.length ? `, and ${missing.length - gaps.length} more` : "";
  return {
    action: "ask_gate",
    step,
    token,
    prompt: conceal(run, renderText(node.prompt, lookup)) + gaps.join("") + more,
    options: node.options.map(({ id, label, input }) => ({ id, label, ...(input && { input }) })),
    ...(entry.shown && { show: Object.keys(shown).filter((path) => wasShown(shown[path])) }),
    ...(missing.length && { missing }),
    ...(node.confirm && { confirm: node.confirm }),
  };
}

/** The question that holds the whole run, if there is one. */
export function holdingGate(run: Run): GateAction | undefined {
  return divergenceGate(run) ?? proofGate(run);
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
  const place = locate(run, step) as Place<GateNode>;
  const { label } = optionOf(place, option);
  return {
    action: "ask_input",
    step,
    token: token!,
    prompt: `${label}: please give the ${field.replaceAll("_", " ")}.`,
    option,
    field,
    ...(place.node.confirm && { confirm: place.node.confirm }),
  };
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

export function optionOf({ node }: Place, id: string): GateOption {
  return (node as GateNode).options.find((option) => option.id === id)!;
}
