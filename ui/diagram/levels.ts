/**
 * Finds the tracks of one level of a workflow as it is written: the top, or the inside of a container.
 *
 * @module
 */
import { isValues, type Json, own, type Values } from "../../engine/base/json.ts";
import type { Node } from "../../engine/workflow/plan.ts";
import type { DocumentPath } from "../../engine/workflow/problem.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { asMaps, type Track } from "./diagram.ts";

/** In a document, the key of a step is its path, and the key of a track is the path of its list. */
export function keyOf(path: DocumentPath): string {
  return path.join(".");
}

export function pathOf(key: string): DocumentPath {
  return key ? key.split(".").map((part) => /^\d+$/.test(part) ? Number(part) : part) : [];
}

export function valueAt(value: Json | undefined, path: DocumentPath): Json | undefined {
  for (const key of path) {
    value = Array.isArray(value) ? value[Number(key)] : isValues(value) ? own(value, String(key)) : undefined;
  }
  return value;
}

export function mapAt(value: Json | undefined, path: DocumentPath): Values | undefined {
  const found = valueAt(value, path);
  return isValues(found) ? found : undefined;
}

export function typeOf(step: Values): string {
  return toText(step.type) || "agent";
}

/** What orders the steps that each type holds. A subworkflow's are in another file. */
const INNER_ORDER: Record<Node["type"], Track["order"] | undefined> = {
  agent: undefined,
  script: undefined,
  builtin: undefined,
  gate: undefined,
  interview: undefined,
  subworkflow: undefined,
  parallel: "routes",
  map: "written",
  dag: "needs",
};

export function holdsSteps(step: Values): boolean {
  return own(INNER_ORDER, typeOf(step)) !== undefined;
}

/** `level` is the path of a container, or empty for the top. Anything else has no tracks. */
export function tracksAt(document: Values, level: DocumentPath): Track[] {
  const track = (owner: Values, path: DocumentPath, order: Track["order"], label?: string): Track => ({
    key: keyOf(path),
    label,
    order,
    steps: asMaps(valueAt(document, path)).map((step, index) => ({ key: keyOf([...path, index]), step })),
    start: toText(owner.start) || undefined,
    maxVisits: valueAt(document, ["defaults", "max_visits"]),
  });
  if (!level.length) return [track(document, ["nodes"], "routes")];
  const container = mapAt(document, level) ?? {};
  const order = own(INNER_ORDER, typeOf(container));
  if (!order) return [];
  return container.type === "parallel"
    ? asMaps(container.branches).map((branch, index) =>
      track(branch, [...level, "branches", index, "steps"], order, toText(branch.label ?? branch.id))
    )
    : [track(container, [...level, "steps"], order, order === "written" ? "Each item" : undefined)];
}

/** A step, with where it is in the document and the name that scenarios and overlays know it by. */
export interface NamedStep {
  step: Values;
  path: DocumentPath;
  /** Such as `review`, `repos/build` or `checks[lint]/run`. */
  name: string;
}

/** Every step at any depth, each container before what it holds. */
export function stepsIn(document: Values, outer?: NamedStep): NamedStep[] {
  return tracksAt(document, outer?.path ?? []).flatMap(({ key, steps }) => {
    const branch = outer?.step.type === "parallel" ? mapAt(document, pathOf(key).slice(0, -1)) : undefined;
    const prefix = outer ? `${outer.name}${branch ? `[${toText(branch.id)}]` : ""}/` : "";
    return steps.flatMap(({ key, step }) => {
      const named = { step, path: pathOf(key), name: prefix + toText(step.id) };
      return [named, ...holdsSteps(step) ? stepsIn(document, named) : []];
    });
  });
}

/** The path of the container that a step is in. */
export function levelOf(step: DocumentPath): DocumentPath {
  return step.slice(0, step.at(-4) === "branches" ? -4 : -2);
}
