/**
 * What the canvas draws of one level of a workflow. It reads steps as they are written, however wrong, since
 * a workflow being edited often does not compile; a plan's steps have the same keys.
 *
 * @module
 */
import { isValues, type Json, type Values } from "../../engine/base/json.ts";
import { DEFAULTS } from "../../engine/workflow/plan.ts";
import type { DocumentPath } from "../../engine/workflow/problem.ts";
import { joinConditions } from "../../engine/workflow/templates/condition_parser.ts";
import { toText } from "../../engine/workflow/templates/template.ts";

/** Steps that share a namespace. A parallel has one for each branch, anything else just one. */
export interface Track {
  key: string;
  label?: string;
  /** What decides the next step: routes, the order written where there is no route, or `needs`. */
  order: "routes" | "written" | "needs";
  steps: { key: string; step: Values }[];
  start?: string;
  /** The cap of a step that has none of its own. */
  maxVisits?: Json;
}

export interface Card {
  key: string;
  /** `missing` stands for a target that names no step, and `jump` for a step that is drawn elsewhere. */
  shape: "step" | "start" | "end" | "abort" | "missing" | "jump";
  track: Track;
  title: string;
  step?: Values;
}

export type LinkKind = "start" | "next" | "route" | "option" | "on_fail" | "on_exhausted" | "needs";

/** One place in a step that names another step. */
export interface Reference {
  kind: LinkKind;
  /** Where the name is written, from the step. */
  at: DocumentPath;
  target: string;
  label?: string;
}

/**
 * `steps` are entered on every pass, in order, and `capped` is the one whose `max_visits` runs out first. A
 * person's choice is never capped.
 */
export type Loop = { cap: string; capped: Card; steps: Card[] } | { cap?: undefined };

export interface Link extends Reference {
  key: string;
  from: Card;
  to: Card;
  /** Set when the link leads back to a step that comes before its source. */
  loop?: Loop;
}

export interface Diagram {
  cards: Card[];
  links: Link[];
}

const MAX_INCOMING = 6;

export function asMaps(value: Json | undefined): Values[] {
  return Array.isArray(value) ? value.map((item) => isValues(item) ? item : {}) : [];
}

export function asList(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** Every name of another step that `step` holds, policies such as `ask` included. */
export function referencesOf(step: Values): Reference[] {
  const found: Reference[] = [];
  const add = (kind: LinkKind, at: DocumentPath, target: Json | undefined, label?: string): void => {
    if (target !== undefined && target !== null) found.push({ kind, at, target: toText(target), label });
  };
  add("next", ["next"], step.next);
  const routes = asMaps(step.routes);
  routes.forEach(({ when, to }, index) => {
    const label = joinConditions(asList(when).map((one) => shortened(one))) ||
      (routes.length > 1 ? "otherwise" : undefined);
    add("route", ["routes", index, "to"], to, label);
  });
  asMaps(step.options).forEach(({ id, label, to }, index) =>
    add("option", ["options", index, "to"], to, shortened(label ?? "", "‹$1›") || toText(id))
  );
  asList(step.needs).forEach((need, index) =>
    add("needs", Array.isArray(step.needs) ? ["needs", index] : ["needs"], need)
  );
  add("on_fail", ["on_fail"], step.on_fail, "on failure");
  add("on_exhausted", ["on_exhausted"], step.on_exhausted, "cap reached");
  return found;
}

export function diagramOf(tracks: Track[]): Diagram {
  const drawn = tracks.map(drawTrack);
  return { cards: drawn.flatMap(({ cards }) => cards), links: drawn.flatMap(({ links }) => links) };
}

function drawTrack(track: Track): Diagram {
  const start: Card = { key: `${track.key}@start`, shape: "start", track, title: track.label ?? "Start" };
  const steps = track.steps.map(({ key, step }): Card => (
    { key, shape: "step", track, step, title: toText(step.label) || toText(step.id) || "(no id)" }
  ));
  const byId = new Map(steps.toReversed().map((card) => [toText(card.step!.id), card]));
  const cards = [start, ...steps];
  const links: Link[] = [];

  const link = (owner: Card, reference: Reference): void => {
    const { kind, at, target } = reference;
    const key = `${owner.key}>${at.join(".")}`;
    let other = byId.get(target);
    if (!other && kind.startsWith("on_")) return;
    if (!other) {
      // Each ending is drawn beside its step: one shared end would drag lines across the whole graph.
      const shape = target === "end" || target === "abort" ? target : "missing";
      other = { key: `${key}@${shape}`, shape, track, title: target };
      cards.push(other);
    }
    links.push({
      ...reference,
      key,
      from: kind === "needs" ? other : owner,
      to: kind === "needs" ? owner : other,
    });
  };

  if (track.order === "needs") {
    const fallbacks = new Set(steps.map(({ step }) => step!.on_fail));
    for (const card of steps) {
      if (asList(card.step!.needs).length || fallbacks.has(card.step!.id)) continue;
      link(start, { kind: "start", at: [card.key], target: toText(card.step!.id) });
    }
  } else if (steps.length) {
    link(start, { kind: "start", at: ["start"], target: track.start ?? toText(steps[0].step!.id) });
  }
  steps.forEach((card, index) => {
    const references = referencesOf(card.step!);
    const routed = references.some(({ kind }) => kind === "next" || kind === "route" || kind === "option");
    if (!routed && track.order !== "needs") {
      const following = track.order === "written" ? steps[index + 1]?.step?.id : undefined;
      link(card, { kind: "next", at: ["next"], target: toText(following ?? "end") });
    }
    for (const reference of references) link(card, reference);
  });
  markLoops(cards, links);
  cards.push(...cutCrowdedLinks(links));
  return { cards, links };
}

/**
 * Where many steps lead on to one, as to a clean-up, only the last is joined to it. The rest get a signpost
 * each, since their lines would bury the graph and make its layout quadratic.
 */
function cutCrowdedLinks(links: Link[]): Card[] {
  const forward = links.filter(({ loop, kind, to }) => !loop && kind !== "needs" && to.step);
  return [...Map.groupBy(forward, ({ to }) => to).values()].flatMap((incoming) =>
    incoming.length <= MAX_INCOMING
      ? []
      : incoming.slice(0, -1).map((link) =>
        link.to = { key: `${link.key}@jump`, shape: "jump", track: link.to.track, title: link.target }
      )
  );
}

/** A loop is a link to a step that a walk from the start has entered and not yet left. */
function markLoops(cards: Card[], links: Link[]): void {
  const outgoing = Map.groupBy(links, ({ from }) => from);
  const place = new Map(cards.map((card, index) => [card, index]));
  const open = new Map<Card, boolean>();
  // Taking targets in the order written makes the loops those that the author would call loops.
  const enter = (card: Card): [Card, Link[]] => {
    open.set(card, true);
    return [card, (outgoing.get(card) ?? []).toSorted((a, b) => place.get(b.to)! - place.get(a.to)!)];
  };
  for (const root of cards) {
    const stack = open.has(root) ? [] : [enter(root)];
    while (stack.length) {
      const [card, rest] = stack.at(-1)!;
      const link = rest.pop();
      if (!link) {
        open.set(card, false);
        stack.pop();
      } else if (open.get(link.to)) link.loop = {};
      else if (!open.has(link.to)) stack.push(enter(link.to));
    }
  }
  const incoming = Map.groupBy(links.filter(({ loop }) => !loop), ({ to }) => to);
  for (const link of links) {
    if (link.loop && link.kind !== "option" && link.kind !== "needs") link.loop = loopOf(link, incoming);
  }
}

function loopOf({ from, to }: Link, incoming: Map<Card, Link[]>): Loop {
  // Backwards, for as long as there is only one way in.
  const passed = new Set([from]);
  for (const card of passed) {
    const [only, other] = incoming.get(card) ?? [];
    if (card !== to && only?.from.step && !other) passed.add(only.from);
  }
  const steps = [...passed.add(to)].reverse();
  const capped = steps.reduce((lowest, card) => Number(capOf(card)) < Number(capOf(lowest)) ? card : lowest);
  return { cap: shortened(capOf(capped)), capped, steps };
}

export function capOf({ step, track }: Pick<Card, "step" | "track">): Json {
  return step?.max_visits ?? track.maxVisits ?? DEFAULTS.maxVisits;
}

/** `${steps.review.outputs.verdict} == pass` reads `verdict == pass`, and a list's length keeps the list's name. */
export function shortened(template: Json, form = "$1"): string {
  return toText(template).replace(/\$\{(?:[^{}]*?\.)??([^.{}]+(?:\.length)?)\}/g, form);
}
