/**
 * The parts that a workflow reads out of lists and objects, so that made-up ones can have them.
 *
 * @module
 */
import { conditionsOf, declaredIn, literalsOf, operandsOf } from "./operands.ts";
import { isValues, type Json, own, type Values } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";
import { Demand, type Tracked } from "./analysis/demand.ts";
import { readerAt, variableAt } from "./analysis/variables.ts";
import { layoutOf, type StepSite } from "./sites.ts";

const TEMPLATE_KEYS = [
  "instruction",
  "inputs",
  "artifact",
  "skill",
  "model",
  "run",
  "command",
  "setup",
  "paths",
  "cwd",
  "stdin",
  "env",
  "with",
  "checks",
  "prompt",
  "show",
  "show_if_present",
  "over",
  "questions_artifact",
];

/** Also follows a map's results into its steps, which a proof has no use for. */
class Reads extends Demand {
  protected override sourcesOf(variable: Tracked): Tracked[] {
    const { site, name, literals } = variable;
    const [, field] = /^outputs\.results\.-?\d+\.(.+)/.exec(name) ?? [];
    if (site?.node.type !== "map" || site.node.outputs || !field) return super.sourcesOf(variable);
    const [region] = layoutOf(this.plan).inside.get(site)!;
    return [...region.sites.values()].flatMap((inner) =>
      this.track({ region }, variableAt(inner, `outputs.${field}`), literals)
    );
  }
}

const MADE_UP_ITEM = "made-up-item";
/** No longer list or text is made up. */
const MAX_LENGTH = 1_000;

const demands = new WeakMap<Plan, Demand>();

/** A made-up list or object with the parts that are read of it. `name` is such as `outputs.repos` or `inputs.repo`. */
export function withParts(plan: Plan, site: StepSite | undefined, name: string, value: Json): Json {
  const parts = demandOf(plan).at(site).filter((variable) => variable.name.startsWith(`${name}.`));
  return parts.toSorted((a, b) => a.name.length - b.name.length).reduce((whole, { name: path, literals }) => {
    const keys = path.slice(name.length + 1).split(".");
    if (keys.at(-1) === "length") {
      const measured = keys.slice(0, -1);
      return partAt(whole, measured) === undefined ? withValueAt(whole, measured, [MADE_UP_ITEM]) : whole;
    }
    if (isIndex(keys[0]) !== Array.isArray(value) && typeof value === "object") return whole;
    return withValueAt(
      whole,
      keys,
      literals?.length === 0
        ? false
        : `made-up-${keys.findLast((key) => !isIndex(key)) ?? name.split(".")[1]}`,
    );
  }, value);
}

/** The names of a step's outputs that the workflow reads. */
export function outputsRead(plan: Plan, site: StepSite): string[] {
  return demandOf(plan).at(site).flatMap(({ name }) => /^outputs\.([^.]+)/.exec(name)?.[1] ?? []);
}

export function partAt(value: Json | undefined, keys: string[]): Json | undefined {
  return keys.reduce(
    (outer, key) =>
      key === "length" && (Array.isArray(outer) || typeof outer === "string")
        ? outer.length
        : Array.isArray(outer)
        ? outer.at(Number(key))
        : isValues(outer)
        ? own(outer, key)
        : undefined,
    value,
  );
}

/** A copy with one part replaced, and with the lists and objects on the way to it made if need be. */
export function withValueAt(whole: Json | undefined, [key, ...deeper]: string[], part: Json): Json {
  if (key === undefined) return part;
  if (key === "length" && !deeper.length && whole !== undefined) return resized(whole, Number(part));
  if (!isIndex(key)) {
    return {
      ...isValues(whole) ? whole : {} as Values,
      [key]: withValueAt(partAt(whole, [key]), deeper, part),
    };
  }
  const list = Array.isArray(whole) ? whole : [];
  const index = Math.max(0, Number(key));
  return Array.from(
    { length: Math.max(list.length, index + 1) },
    (_, at) => at === index ? withValueAt(list[at] ?? list[0], deeper, part) : list[at] ?? list[0] ?? null,
  );
}

/** Whether keys, from the name of an input or output on, end in the length of a value. */
export function isLength(keys: string[]): boolean {
  return keys.length > 1 && keys.at(-1) === "length";
}

function resized(value: Json, length: number): Json {
  if (!Number.isInteger(length) || length < 0 || length > MAX_LENGTH) return value;
  if (Array.isArray(value)) return Array.from({ length }, (_, at) => value[at] ?? value[0] ?? MADE_UP_ITEM);
  if (!isValues(value)) return "x".repeat(length);
  const entries = Object.entries(value);
  return Object.fromEntries(Array.from({ length }, (_, at) => entries[at] ?? [`key-${at}`, MADE_UP_ITEM]));
}

function isIndex(key: string): boolean {
  return /^-?\d{1,2}$/.test(key);
}

function demandOf(plan: Plan): Demand {
  let demand = demands.get(plan);
  if (demand) return demand;
  demands.set(plan, demand = new Reads(plan));
  const { root } = layoutOf(plan);
  demand.read({ region: root }, root.workflow.outputs);
  for (const site of layoutOf(plan).sites) {
    const { node } = site;
    // A container's outputs are all filled in, whether or not anything reads them.
    for (const region of layoutOf(plan).inside.get(site) ?? []) {
      const outputs = node.type === "subworkflow"
        ? region.workflow.outputs
        : "outputs" in node && node.outputs;
      demand.read({ region }, outputs as Json);
    }
    demand.read(readerAt(site), TEMPLATE_KEYS.map((key) => own(node as unknown as Values, key) ?? null));
    for (const operand of operandsOf(conditionsOf(node))) {
      demand.read(readerAt(site), operand.template, literalsOf(operand, declaredIn(site.region.workflow)));
    }
  }
  return demand;
}
