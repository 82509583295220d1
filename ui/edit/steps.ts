/**
 * What the canvas does to a workflow. Each function changes a draft of the document in place.
 *
 * @module
 */
import { isValues, type Json, own, type Values } from "../../engine/base/json.ts";
import { checkoutOf } from "../../engine/workflow/overlays/checkout.ts";
import type { Node } from "../../engine/workflow/plan.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { asList, asMaps, capOf, type Card, type Link, referencesOf, type Track } from "../diagram/diagram.ts";
import { keyOf, mapAt, pathOf, typeOf, valueAt } from "../diagram/levels.ts";
import { same } from "./changes.ts";
import { renameKey, setAt } from "./values.ts";

const firstStep = (id: string): Values[] => [{ id, instruction: "Describe the work." }];

/** The least that each type needs, so that a new step is valid or says what it lacks. */
const TEMPLATES: Record<Node["type"], (id: string) => Values> = {
  agent: () => ({ instruction: "Describe the work." }),
  script: () => ({ run: ["echo", "hello"] }),
  builtin: () => ({ call: "set" }),
  gate: () => ({ prompt: "Approve?", options: [{ id: "approve", label: "Approve", to: "end" }] }),
  interview: (id) => ({
    artifact: `\${run.dir}/${id}.json`,
    sections: [{ id: "goal", title: "Goal", prompt: "What should this achieve?" }],
  }),
  subworkflow: () => ({ workflow: "" }),
  parallel: () => ({ branches: ["left", "right"].map(newBranch) }),
  map: () => ({ over: ["one", "two"], steps: firstStep("each") }),
  dag: () => ({ steps: firstStep("first") }),
};

export function newBranch(id: string): Values {
  return { id, start: `${id}-work`, steps: firstStep(`${id}-work`) };
}

export function freeId(base: string, taken: Values[]): string {
  const ids = new Set(taken.map(({ id }) => id));
  let id = base;
  for (let n = 2; ids.has(id); n++) id = `${base}-${n}`;
  return id;
}

/** Where a new step goes: into a link, after a card, or else at the end of a track, unconnected. */
export type InsertionPoint = { link: Link } | { after: Card } | { track: Track };

/** Adds a step of a type, or a copy of a step, and gives its key. */
export function addStep(draft: Values, what: Node["type"] | Values, place: InsertionPoint): string {
  const source = "link" in place ? place.link.from : "after" in place ? place.after : undefined;
  const track = "track" in place ? place.track : source!.track;
  const list = pathOf(track.key);
  if (!Array.isArray(valueAt(draft, list))) setAt(draft, list, []);
  const steps = valueAt(draft, list) as Values[];
  const id = freeId(typeof what === "string" ? what : toText(what.id), asMaps(steps));
  const step: Values = typeof what === "string"
    ? { id, ...(what !== "agent" && { type: what }), ...TEMPLATES[what](id) }
    : { ...structuredClone(what), id };
  if (what === "agent" || what === "script") Object.assign(step, checkoutOf(source?.step));

  if ("link" in place && track.order === "needs") {
    const { from, to } = place.link;
    if (from.step) step.needs = [from.step.id];
    if (place.link.kind === "needs") setAt(draft, [...pathOf(to.key), ...place.link.at], id);
    else if (to.step) setAt(draft, [...pathOf(to.key), "needs"], [id]);
  } else if ("link" in place) {
    leadOn(step, place.link.target);
    retarget(draft, place.link, id);
  } else if (source && track.order === "needs") {
    if (source.step) step.needs = [source.step.id];
  } else if (source) {
    // The new step goes before the abort, as it would before any other next step.
    if (source.step?.next === "abort") leadOn(step, "abort");
    connect(draft, source, id);
  }

  const index = !source ? steps.length : source.step ? Number(pathOf(source.key).at(-1)) + 1 : 0;
  steps.splice(index, 0, step);
  // A step that is first in its list starts without being named.
  if (index === 0 && !track.start) setAt(draft, [...list.slice(0, -1), "start"], undefined);
  return keyOf([...list, index]);
}

function leadOn(step: Values, target: string): void {
  if (step.type === "gate") asMaps(step.options)[0].to = target;
  else if (target !== "end") step.next = target;
}

/** Gives a step what its new type needs. Of the old type's keys, only those that nobody wrote are dropped. */
export function changeType(step: Values, type: Node["type"]): void {
  const id = toText(step.id);
  for (const [key, value] of Object.entries(own(TEMPLATES, typeOf(step))?.(id) ?? {})) {
    if (same(step[key], value)) delete step[key];
  }
  // What was asked of an agent is asked of a person, and the other way round.
  if (type === "gate" && "instruction" in step && !("prompt" in step)) {
    renameKey(step, "instruction", "prompt");
  }
  if (type === "agent" && "prompt" in step && !("instruction" in step)) {
    renameKey(step, "prompt", "instruction");
  }
  setAt(step, ["type"], type === "agent" ? undefined : type);
  for (const [key, value] of Object.entries(TEMPLATES[type](id))) {
    if (!Object.hasOwn(step, key)) setAt(step, [key], value);
  }
  if (type !== "gate" || step.next === undefined) return;
  asMaps(step.options)[0].to = step.next;
  delete step.next;
}

/** Adds a way from a card to `target`. Gives the key of the link when it needs more from the author. */
export function connect(draft: Values, from: Card, target: string): string | undefined {
  const { track } = from;
  const indexOf = (id: Json): number => track.steps.findIndex(({ step }) => step.id === id);
  if (track.order === "needs") {
    const waiting = mapAt(draft, pathOf(track.steps[indexOf(target)]?.key ?? "none"));
    if (waiting && from.step) waiting.needs = [...new Set([...asList(waiting.needs), from.step.id])];
    return;
  }
  if (!from.step) return void setAt(draft, [...pathOf(track.key).slice(0, -1), "start"], target);

  const step = mapAt(draft, pathOf(from.key))!;
  const back = indexOf(target) >= 0 && indexOf(target) <= indexOf(step.id);
  if (step.type === "gate") {
    const options = asMaps(step.options);
    const id = freeId(back ? "revise" : target, options);
    const label = id[0].toUpperCase() + id.slice(1).replaceAll("-", " ");
    step.options = [...options, { id, label, to: target, ...(back && { input: "feedback" }) }];
    return `${from.key}>options.${options.length}.to`;
  }
  const isLast = step.next === undefined || step.next === "end" || step.next === "abort";
  if (!step.routes && !back && isLast) return void (step.next = target);
  // A script's routes are followed only when it succeeds, so its other way on is its failure.
  const wantsFailure = !step.outputs || (back && indexOf(step.on_fail) < 0);
  if (step.type === "script" && step.on_fail !== "continue" && wantsFailure) {
    setAt(step, ["on_fail"], target === "end" ? "continue" : target);
    if (target !== "end") return `${from.key}>on_fail`;
  }

  if (!step.routes) {
    const following = track.order === "written" ? track.steps[indexOf(step.id) + 1]?.step.id : undefined;
    const to = step.next ?? following ?? "end";
    renameKey(step, "next", "routes");
    step.routes = [{ to }];
  }
  const routes = step.routes as Json[];
  const index = Math.max(routes.length - 1, 0);
  routes.splice(index, 0, { when: someCondition(step), to: target });
  return `${from.key}>routes.${index}.to`;
}

/** A condition on the step's first output. An agent with none is given one to decide by. */
function someCondition(step: Values): string {
  if (step.type === "script" && !step.outputs) return `\${steps.${step.id}.outputs.exit_code} != 0`;
  if (!step.outputs && (step.type ?? "agent") === "agent") step.outputs = { again: "boolean" };
  const [name, type] = isValues(step.outputs) ? Object.entries(step.outputs)[0] ?? [] : asList(step.outputs);
  if (name === undefined) return `\${steps.${step.id}.status} == done`;
  return `\${steps.${step.id}.outputs.${name}} == ${Array.isArray(type) ? type.at(-1) : true}`;
}

/** Lets a loop make this many passes: sets the cap that ends it, and lifts any other that would end it sooner. */
export function capLoop(draft: Values, cards: Card[], cap: Json | undefined): void {
  const steps = cards.map(({ key, track }) => ({ step: mapAt(draft, pathOf(key))!, track }));
  const capped = steps.reduce((lowest, one) => Number(capOf(one)) < Number(capOf(lowest)) ? one : lowest);
  setAt(capped.step, ["max_visits"], cap);
  if (typeof cap !== "number") return;
  steps.forEach((other, index) => {
    // A step ahead of the capped one is entered once more before that one is refused.
    const needed = index < steps.indexOf(capped) ? cap + 1 : cap;
    if (Number(capOf(other)) < needed) setAt(other.step, ["max_visits"], needed);
  });
}

export function retarget(draft: Values, link: Link, target: string): void {
  if (link.kind !== "needs" && link.kind !== "start") {
    return setAt(draft, [...pathOf(link.from.key), ...link.at], target);
  }
  disconnect(draft, link);
  connect(draft, link.from, target);
}

export function disconnect(draft: Values, { kind, from, to, at }: Link): void {
  if (kind === "start") return;
  const step = mapAt(draft, pathOf((kind === "needs" ? to : from).key))!;
  setAt(step, at.slice(0, 2), undefined);
  if (kind === "next" && from.track.order === "written") step.next = "end";
  if (Array.isArray(step.needs) && !step.needs.length) delete step.needs;
  if (kind !== "route") return;
  // The last route takes whatever is left, so it has no condition.
  const routes = asMaps(step.routes);
  delete routes.at(-1)?.when;
  if (routes.length > 1) return;
  renameKey(step, "routes", "next");
  setAt(step, ["next"], routes[0]?.to);
}

/** Removes a step. Whatever led to it now leads to where it led. */
export function removeStep(draft: Values, card: Card): void {
  const list = pathOf(card.track.key);
  const { id, needs } = card.step!;
  const index = Number(pathOf(card.key).at(-1));
  const steps = valueAt(draft, list) as Values[];
  steps.splice(index, 1);
  if (asMaps(steps).some((step) => step.id === id)) return;

  const earlier = new Set([id, ...asMaps(steps).slice(0, index).map((step) => step.id)]);
  const onward = referencesOf(card.step!).filter(({ kind }) => !kind.startsWith("on_") && kind !== "needs")
    .map(({ target }) => target).filter((target) => !earlier.has(target) && target !== "abort");
  const following = card.track.order === "written" ? steps[index]?.id : undefined;
  const heir = onward.at(card.step!.type === "gate" ? 0 : -1) ?? following ?? "end";
  for (const step of asMaps(steps)) {
    for (const { kind, at, target } of referencesOf(step)) {
      if (target === id && kind !== "needs") setAt(step, at, kind.startsWith("on_") ? undefined : heir);
    }
    if (!asList(step.needs).includes(id)) continue;
    const inherited = new Set(asList(step.needs).flatMap((need) => need === id ? asList(needs) : [need]));
    setAt(step, ["needs"], inherited.size ? [...inherited] : undefined);
  }
  const owner = mapAt(draft, list.slice(0, -1))!;
  if (card.track.order === "needs" || (owner.start ?? (index ? undefined : id)) !== id) return;
  const start = heir === "end" ? steps[0]?.id : heir;
  if (owner.start !== undefined || start !== steps[0]?.id) setAt(owner, ["start"], start);
}
