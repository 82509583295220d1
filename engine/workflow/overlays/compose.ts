/** Applies overlays to a workflow as it was written. It reads no file and changes none of its arguments. @module */
import { nearest } from "../../base/suggest.ts";
import { quoteAll } from "../../base/text.ts";
import type { Document } from "../document/document.ts";
import type { OverlayMarks } from "../plan.ts";
import type { DocumentPath, Finding, Problem } from "../problem.ts";
import { checkoutOf } from "./checkout.ts";
import { inside, isWrittenMap, type Origin, Origins, valueAt, type WrittenMap } from "./origins.ts";
import type { Edit, Overlay } from "./overlay.ts";
import {
  idOf,
  linksInto,
  mapsIn,
  onwardChoices,
  spellOutNext,
  stepsNamed,
  stepsOf,
  type WrittenStep,
} from "./steps.ts";

/** To one workflow, from all its overlays. Each edit walks the steps that the earlier ones added. */
const MAX_EDITS = 2_000;

export interface Composition {
  /** A native workflow, with scalars as `Document.tree` holds them. */
  tree: WrittenMap;
  /** The edits that could not be made, and were left out. */
  problems: Problem[];
  /** What overlays did to the steps of `tree`. */
  marks: Map<WrittenMap, OverlayMarks>;
  marksAt(path: DocumentPath): OverlayMarks | undefined;
  /** The file, and the place in it, that a part of `tree` came from. */
  originOf(path: DocumentPath): Origin;
}

/**
 * @param base The workflow's own file.
 * @param native Its tree in the native language, if the file is in another dialect.
 */
export function compose(base: Document, overlays: Overlay[], native: unknown = base.tree): Composition {
  const composer = new Composer(base, native);
  const excess =
    overlays.flatMap(({ document, edits }) => edits.map(({ path }) => ({ document, path })))[MAX_EDITS];
  if (excess) {
    const message =
      `The overlays of ${base.file} are over the limit of ${MAX_EDITS} edits: write a workflow instead`;
    composer.problems.push(
      excess.document.place({ level: "error", code: "too-large", message, path: excess.path }),
    );
  }
  for (const overlay of excess ? [] : overlays) composer.apply(overlay);
  const { tree, problems, marks, origins } = composer;
  return {
    tree,
    problems,
    marks,
    marksAt(path) {
      const step = valueAt(tree, path);
      return isWrittenMap(step) ? marks.get(step) : undefined;
    },
    originOf: (path) => origins.find(tree, path),
  };
}

/** Where a step goes on to: what its `next` or `routes` would hold. */
type WayOn = { when?: unknown; to: unknown }[];

class RefusedEdit extends Error {
  constructor(readonly code: string, message: string, readonly at: Origin, readonly suggestion?: string) {
    super(message);
  }
}

class Composer {
  readonly origins = new Origins();
  readonly marks = new Map<WrittenMap, OverlayMarks>();
  readonly problems: Problem[] = [];
  readonly tree: WrittenMap;

  constructor(readonly base: Document, native: unknown) {
    const copy = this.origins.copy(isWrittenMap(native) ? native : {}, { document: base, path: [] });
    this.tree = copy as WrittenMap;
  }

  apply({ document, edits }: Overlay): void {
    const top = { document, path: [] };
    const [inputs, guarantees] = ["inputs", "guarantees"].map((key) => valueAt(document.tree, [key]));
    if (isWrittenMap(inputs)) {
      // An input with nothing after its name is declared, not deleted.
      const declared = Object.fromEntries(Object.entries(inputs).map(([name, spec]) => [name, spec ?? {}]));
      this.origins.merge(this.tree, { inputs: declared }, top);
    }
    if (guarantees) {
      const added = this.origins.copy(guarantees, inside(top, "guarantees"));
      this.tree.guarantees = [this.tree.guarantees ?? [], added].flat();
    }
    for (const edit of edits) {
      try {
        this.#edit(edit, inside(top, ...edit.path));
      } catch (error) {
        if (!(error instanceof RefusedEdit)) throw error;
        const { code, message, suggestion, at: { path } } = error;
        this.problems.push(
          document.place({ level: "error", code, message, path, suggestion } satisfies Finding),
        );
      }
    }
  }

  #edit({ kind, anchor }: Edit, at: Origin): void {
    const [name, option] = anchor.split("=", 2).map((part) => part.trim());
    const named = inside(at, kind);
    const found = this.#find(name, named);
    if (option !== undefined && (found.step.type !== "gate" || kind === "before" || kind === "step")) {
      throw new RefusedEdit(
        "bad-edit",
        'Only "after" and "remove" name an option, and only of a gate',
        named,
      );
    }
    spellOutNext(found.list);
    switch (kind) {
      case "before":
        return this.#insertBefore(found, this.#newSteps(found, inside(at, "insert")), named);
      case "after":
        return this.#insertAfter(found, this.#newSteps(found, inside(at, "insert")), option, named);
      case "step":
        return this.#set(found, inside(at, "set"));
      case "remove":
        return this.#remove(found, option, named);
    }
  }

  #find(name: string, at: Origin): WrittenStep {
    const steps = stepsOf(this.tree);
    const found = stepsNamed(steps, name);
    if (found.length === 1) return found[0];
    if (found.length) {
      const paths = quoteAll(found.map(({ path }) => path));
      throw new RefusedEdit("unknown-step", `"${name}" could be any of ${paths}: give its whole path`, at);
    }
    const ids = steps.map(({ step }) => idOf(step));
    const meant = nearest(name, [...steps.map(({ path }) => path), ...ids]) ??
      ids.find((id) => id.includes(name) || name.includes(id));
    const listed = meant
      ? ""
      : `. Its steps are ${quoteAll(ids.slice(0, 30))}${ids.length > 30 ? ", …" : ""}`;
    throw new RefusedEdit("unknown-step", `${this.base.file} has no step "${name}"${listed}`, at, meant);
  }

  #newSteps({ step: anchor, list }: WrittenStep, at: Origin): WrittenMap[] {
    const written = this.origins.copy(valueAt(at.document.tree, at.path), at);
    const steps = mapsIn([written].flat());
    const taken = new Set(mapsIn(list.steps).map(idOf));
    // A step in a clean checkout of one commit has no branch to share, so the branch's own checkout stands for it.
    const checkout = anchor.isolate === "worktree" &&
      [anchor, ...mapsIn(list.steps)].map(checkoutOf).find(Boolean);
    steps.forEach((step, index) => {
      const place = Array.isArray(written) ? inside(at, index) : at;
      if (step.id === undefined || step.id === null) {
        throw new RefusedEdit("bad-id", 'An inserted step needs "id"', place);
      }
      if (taken.has(idOf(step))) {
        throw new RefusedEdit(
          "dup-id",
          `Another step here is already named "${step.id}"`,
          inside(place, "id"),
        );
      }
      taken.add(idOf(step));
      const saysWhere = ["isolate", "cwd", "sandbox"].some((key) => key in step);
      if (checkout && step.type === "script" && !saysWhere) this.origins.merge(step, checkout, place);
    });
    for (const { step } of stepsOf({ nodes: steps })) this.marks.set(step, { inserted: at.document.file });
    return steps;
  }

  #insertBefore({ step, list }: WrittenStep, added: WrittenMap[], at: Origin): void {
    if (list.kind === "dag") {
      chainNeeds(added, needsOf(step));
      step.needs = [idOf(added.at(-1)!)];
    } else {
      for (const [holder, key] of linksInto(list, idOf(step))) {
        this.origins.set(holder, key, idOf(added[0]), at);
      }
      chain(added, [{ to: idOf(step) }]);
    }
    list.steps.splice(list.steps.indexOf(step), 0, ...added);
  }

  #insertAfter(found: WrittenStep, added: WrittenMap[], option: string | undefined, at: Origin): void {
    const { step, list } = found;
    if (list.kind === "dag") {
      for (const other of mapsIn(list.steps).filter((one) => needsOf(one).includes(idOf(step)))) {
        other.needs = [...needsOf(other), idOf(added.at(-1)!)];
      }
      chainNeeds(added, [idOf(step)]);
    } else {
      const choices = this.#onward(found, option, at);
      chain(added, wayOnOf(step, choices));
      for (const choice of choices) this.origins.set(choice, "to", idOf(added[0]), at);
      if (!choices.length) this.origins.set(step, "next", idOf(added[0]), at);
    }
    list.steps.splice(list.steps.indexOf(step) + 1, 0, ...added);
  }

  #set({ step }: WrittenStep, at: Origin): void {
    const patch = { ...valueAt(at.document.tree, at.path) as WrittenMap };
    if ("id" in patch) throw new RefusedEdit("bad-edit", "An overlay cannot rename a step", inside(at, "id"));
    if (patch.next) delete step.routes;
    if (patch.routes) delete step.next;
    this.origins.merge(step, patch, at);
    const marks = this.marks.get(step);
    const keys = [...new Set([...marks?.keys ?? [], ...Object.keys(patch)])];
    this.marks.set(step, {
      ...marks,
      keys,
      changed: [...new Set([...marks?.changed ?? [], at.document.file])],
    });
  }

  /** The step stays, always skipped, so that what reads its status or outputs and what names it still hold. */
  #remove(found: WrittenStep, option: string | undefined, at: Origin): void {
    const { step, list } = found;
    if (list.kind !== "dag") {
      const wayOn = wayOnOf(step, this.#onward(found, option, at));
      delete step.routes;
      delete step.next;
      leadOn(step, wayOn);
    }
    this.origins.set(step, "when", "false", at);
    this.marks.set(step, { ...this.marks.get(step), removed: at.document.file });
  }

  /** The routes, or the one option, by which a step goes on. None when it has only `next`. */
  #onward(found: WrittenStep, option: string | undefined, at: Origin): WrittenMap[] {
    const { step } = found;
    if (step.type !== "gate" || this.marks.get(step)?.removed) {
      const routes = mapsIn(step.routes);
      const onward = onwardChoices(found, routes);
      return onward.length ? onward : routes.slice(-1);
    }
    const options = mapsIn(step.options);
    const chosen = option === undefined
      ? onwardChoices(found, options)
      : options.filter((one) => idOf(one) === option);
    if (chosen.length === 1) return chosen;
    const ids = options.map(idOf);
    const fault = option === undefined ? "no one way on" : `no option "${option}"`;
    const message = `The gate "${step.id}" has ${fault}: write ${step.id}=OPTION, with one of ${
      quoteAll(ids)
    }`;
    throw new RefusedEdit("bad-edit", message, at, option && nearest(option, ids));
  }
}

function wayOnOf(step: WrittenMap, choices: WrittenMap[]): WayOn {
  if (!choices.length) return [{ to: step.next ?? "end" }];
  const last = { to: choices.at(-1)!.to };
  if (choices.every(({ to }) => to === last.to)) return [last];
  return [...choices.slice(0, -1).map(({ when, to }) => ({ when, to })), last];
}

/** Leads each new step to the next, and the last along `wayOn`, wherever they do not say otherwise. */
function chain(steps: WrittenMap[], wayOn: WayOn): void {
  steps.forEach((step, index) => {
    const way = steps[index + 1] ? [{ to: idOf(steps[index + 1]) }] : wayOn;
    // An option cannot hold conditions, so with several ways on it must name its own.
    if (way.length === 1) { for (const option of mapsIn(step.options)) option.to ??= way[0].to; }
    if (step.type !== "gate" || step.when) leadOn(step, way);
  });
}

function leadOn(step: WrittenMap, way: WayOn): void {
  if (Array.isArray(step.routes)) {
    if (mapsIn(step.routes).every(({ when }) => when)) step.routes.push(...way);
  } else if (step.next === undefined && step.routes === undefined) {
    Object.assign(step, way.length === 1 ? { next: way[0].to } : { routes: way });
  }
}

function needsOf(step: WrittenMap): string[] {
  return [step.needs ?? []].flat().map(String);
}

function chainNeeds(steps: WrittenMap[], first: string[]): void {
  steps.forEach((step, index) => {
    const needs = [...new Set([...needsOf(step), ...index ? [idOf(steps[index - 1])] : first])];
    if (needs.length) step.needs = needs;
    for (const option of mapsIn(step.options)) option.to ??= "end";
  });
}
