/**
 * Turns a change to a composed workflow into the edits of an overlay, so that the workflow's own file stays as it
 * is. Each edit is tried with the engine's own `compose`, and kept only if it gives what was asked for.
 *
 * @module
 */
import { MaestroError } from "../../engine/base/errors.ts";
import { isValues, type Json, own, type Values } from "../../engine/base/json.ts";
import { spellOutNext, stepsOf } from "../../engine/workflow/overlays/steps.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { asList, asMaps } from "../diagram/diagram.ts";
import { holdsSteps, keyOf, mapAt, type NamedStep, stepsIn } from "../diagram/levels.ts";
import { type CopiedFrom, same, unaliasedCopy } from "./changes.ts";
import { setAt } from "./values.ts";

/** The workflow with all its overlays, given the value of the one being edited; nothing if an edit is refused. */
export type Composer = (overlay: Values) => Values | undefined;

const ANCHORS = ["before", "after", "step", "remove"] as const;
const IN_THE_FILE = 'Choose "The file itself" to make this change';

/**
 * Changes a draft of an overlay so that the composed workflow becomes what `change` makes of it.
 *
 * @throws {MaestroError} If an overlay cannot say that.
 */
export function editThroughOverlay(
  overlay: Values,
  composer: Composer,
  change: (draft: Values) => void,
): void {
  const editor = new OverlayEditor(overlay, composer);
  const before = editor.composed();
  const origins: CopiedFrom = new WeakMap();
  const wanted = unaliasedCopy(before, origins) as Values;
  change(wanted);
  spellOut(wanted);

  const [old, now] = [stepsIn(before), stepsIn(wanted)];
  const earlier = new Map<Json | undefined, NamedStep>(old.map((named) => [named.step, named]));
  const kept = new Set(now.map(({ step }) => origins.get(step)));
  const gone = old.find(({ step }) => !kept.has(step));
  const added = now.find(({ step }) => !earlier.has(origins.get(step)));
  const renamed = now.find(({ step }) =>
    earlier.has(origins.get(step)) && mapAt(origins.get(step), [])!.id !== step.id
  );

  // The step stays in the graph, skipped, so the lines around it stay too.
  if (gone && !editor.wrote(gone.name)) return editor.skip(gone);
  if (gone) editor.dropInserted(gone.name);
  if (added) editor.insert(added, now);
  if (renamed) editor.rename(earlier.get(origins.get(renamed.step))!.name, renamed);
  editor.setSteps(wanted);
  editor.setTop(wanted);
}

/** Takes back what an overlay set on a step, and its removal of that step. */
export function resetStep(overlay: Values, name: string): void {
  setEdits(overlay, asMaps(overlay.edits).filter((edit) => edit.insert || !isAnchoredAt(edit, name)));
}

class OverlayEditor {
  constructor(readonly overlay: Values, readonly composer: Composer) {}

  get edits(): Values[] {
    return asMaps(this.overlay.edits);
  }

  composed(): Values {
    return this.#compose(this.edits) ?? refuse("An overlay has errors", "Fix them first");
  }

  /** Whether this overlay inserted a step, or the container that it is in. */
  wrote(name: string): boolean {
    return this.#insertionOf(name) !== undefined || this.#isInsideInserted(name);
  }

  skip({ name, step }: NamedStep): void {
    const anchors = [name, ...asMaps(step.options).map(({ id }) => `${name}=${id}`)];
    const others = this.edits.filter((edit) => !(edit.remove && isAnchoredAt(edit, name)));
    this.#takeFirst(anchors.map((remove) => [...others, { remove }]));
  }

  dropInserted(name: string): void {
    const found = this.#insertionOf(name);
    if (!found) return;
    const { edit, step } = found;
    const { insert, ...anchor } = edit;
    const rest = asList(insert).filter((other) => other !== step);
    if (rest.length) edit.insert = rest;
    // What was inserted beside the step takes its place.
    const edits = this.edits.flatMap((other): Values[] => {
      if (other === edit) return rest.length ? [edit] : [];
      if (isAnchoredAt(other, name)) return other.insert ? [{ ...anchor, insert: other.insert }] : [];
      return anchorOf(other).startsWith(`${name}/`) ? [] : [other];
    });
    setEdits(this.overlay, edits);
  }

  insert({ step, name, path }: NamedStep, all: NamedStep[]): void {
    if (this.#isInsideInserted(name)) return;
    const beside = (offset: number): NamedStep | undefined =>
      all.find((other) => keyOf(other.path) === keyOf(path.with(-1, Number(path.at(-1)) + offset)));
    const [previous, following] = [beside(-1), beside(1)];
    // Left to the overlay, the way on still holds when an upgrade changes it.
    const { next: _next, needs: _needs, overlay: _marks, ...insert } = step;
    const options = asMaps(previous?.step.options).toSorted((a, b) =>
      Number(b.to === step.id) - Number(a.to === step.id)
    );
    const anchors: Values[] = !previous
      ? following ? [{ before: following.name }] : []
      : (options.length ? options.map(({ id }) => `${previous.name}=${id}`) : [previous.name]).map((
        after,
      ) => ({ after }));
    this.#takeFirst(anchors.map((anchor) => [...this.edits, { ...anchor, insert }]));
  }

  rename(old: string, { step, name }: NamedStep): void {
    if (this.#isInsideInserted(old)) return;
    const found = this.#insertionOf(old) ??
      refuse("An overlay cannot rename a step. Give it a label instead");
    found.step.id = step.id;
    for (const edit of this.edits) {
      const key = ANCHORS.find((key) => key in edit)!;
      const anchor = toText(edit[key]);
      if (isAnchoredAt(edit, old)) edit[key] = anchor.replace(/^[^=]*/, () => name);
      else if (anchor.startsWith(`${old}/`)) edit[key] = name + anchor.slice(old.length);
    }
  }

  /** Makes each step's own keys what they are in `wanted`. */
  setSteps(wanted: Values): void {
    let have = byName(this.composed());
    for (const { name, step } of stepsIn(wanted).filter(({ name }) => !this.#isInsideInserted(name))) {
      const inserted = this.#insertionOf(name)?.step;
      const patchIn = (steps: Map<string, Values>): Values =>
        patchBetween(
          ...[steps.get(name) ?? refuse(), step].map((one) => ownKeys(one, inserted)) as [Values, Values],
        );
      const isDone = (): boolean => !Object.keys(patchIn(have)).length;
      if (isDone()) continue;
      if (inserted) {
        for (const key of Object.keys(patchIn(have))) setAt(inserted, [key], own(step, key));
        have = byName(this.composed());
        if (isDone()) continue;
      }
      // One `set` for a step, holding only what differs. It goes last if a later edit would undo it.
      const former = this.edits.findLast((edit) => edit.set && isAnchoredAt(edit, name));
      const others = this.edits.filter((edit) => edit !== former);
      const set = patchIn(byName(this.#compose(others) ?? refuse()));
      if ("branches" in set) refuse("An overlay cannot add, rename or remove a branch");
      const edit = Object.assign(former ?? { step: name }, { set });
      this.#takeFirst(
        [others, this.edits, [...others, edit]],
        (composed) => (have = byName(composed), isDone()),
      );
    }
  }

  /** Of the workflow's own keys, an overlay may change its inputs and add to its guarantees. */
  setTop(wanted: Values): void {
    const differing = (): string[] =>
      Object.keys(patchBetween({ ...this.composed(), nodes: [] }, { ...wanted, nodes: [] }));
    const keys = differing();
    const { inputs: _inputs, guarantees: _guarantees, ...bare } = this.overlay;
    const stock = keys.length ? this.composer(bare)! : {};
    const write = (key: string, value: Values | Json[]): unknown =>
      keys.includes(key) && setAt(this.overlay, [key], Object.keys(value).length ? value : undefined);
    write("inputs", patchBetween(mapAt(stock, ["inputs"]) ?? {}, mapAt(wanted, ["inputs"]) ?? {}));
    write("guarantees", asList(wanted.guarantees).slice(asList(stock.guarantees).length));
    const [left] = keys.length ? differing() : [];
    if (left) refuse(`An overlay cannot make this change to the workflow's "${left}"`);
  }

  #compose(edits: Values[]): Values | undefined {
    const composed = this.composer({ ...this.overlay, edits });
    return composed && spellOut(composed);
  }

  #takeFirst(candidates: Values[][], fits: (composed: Values) => boolean = () => true): void {
    const found = candidates.find((edits) => {
      const composed = this.#compose(edits);
      return composed && fits(composed);
    });
    setEdits(this.overlay, found ?? refuse());
  }

  #insertionOf(name: string): { edit: Values; step: Values } | undefined {
    const id = name.split("/").at(-1);
    const scope = name.slice(0, name.lastIndexOf("/") + 1);
    for (const edit of this.edits) {
      const step = asMaps(asList(edit.insert)).find((one) => toText(one.id) === id);
      if (!step) continue;
      // A bare id will do for a nested anchor, so the workflow itself says where that is.
      const beside = stepsIn(
        this.composer({ ...this.overlay, edits: this.edits.slice(0, this.edits.indexOf(edit)) }) ?? {},
      );
      const anchor = beside.find((one) => one.name === anchorOf(edit)) ??
        beside.find((one) => isAnchoredAt(edit, one.name));
      if (anchor?.name === scope + toText(anchor?.step.id)) return { edit, step };
    }
  }

  #isInsideInserted(name: string): boolean {
    return Array.from(name.matchAll(/(?:\[[^\]]*\])?\//g))
      .some(({ index }) => this.#insertionOf(name.slice(0, index)));
  }
}

function refuse(message = "An overlay cannot make this change", advice = IN_THE_FILE): never {
  throw new MaestroError("usage", message, advice);
}

function setEdits(overlay: Values, edits: Values[]): void {
  setAt(overlay, ["edits"], edits.length ? edits : undefined);
}

function anchorOf(edit: Values): string {
  return toText(edit[ANCHORS.find((key) => key in edit)!]).split("=")[0].trim().replaceAll("[*]", "");
}

function isAnchoredAt(edit: Values, name: string): boolean {
  return [name, name.split("/").at(-1)].includes(anchorOf(edit));
}

function byName(workflow: Values): Map<string, Values> {
  return new Map(stepsIn(workflow).map(({ name, step }) => [name, step]));
}

/** Writes out where each step of a map goes next, as composing does to those that an overlay touches. */
function spellOut(workflow: Values): Values {
  for (const list of new Set(stepsOf(workflow).map(({ list }) => list))) spellOutNext(list);
  return workflow;
}

/** A step without what need not be said, and without the steps inside it unless it is written `whole`. */
function ownKeys({ ...step }: Values, whole: unknown): Values {
  if (step.next === "end" && step.type !== "gate") delete step.next;
  if (whole || !holdsSteps(step)) return step;
  const { steps: _, branches, ...rest } = step;
  return branches ? { ...rest, branches: asMaps(branches).map(({ steps: _, ...branch }) => branch) } : rest;
}

/** The JSON merge patch from one map to another. */
function patchBetween(from: Values, to: Values): Values {
  const keys = Object.keys({ ...from, ...to }).filter((key) => !same(own(from, key), own(to, key)));
  return Object.fromEntries(keys.map((key) => {
    const [a, b] = [own(from, key), own(to, key)];
    return [key, isValues(a) && isValues(b) ? patchBetween(a, b) : b ?? null];
  }));
}
