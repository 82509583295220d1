import { isValues, type Json, mapStrings, own } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import {
  lonePlaceholder,
  parseTemplate,
  type TemplatePart,
  toText,
} from "../../workflow/templates/template.ts";
import { layoutOf, type Region, type StepSite } from "../sites.ts";
import {
  computes,
  lastSteps,
  plainName,
  type Reader,
  readerAt,
  readingOf,
  type Variable,
  variableAt,
} from "./variables.ts";

export interface Tracked extends Variable {
  /** What conditions hold it against. Absent when it matters only by being there or not. */
  literals?: string[];
}

export type Variables = ReadonlySet<Tracked>;

/** The variables that some templates read, and all that those are copied from, across files. */
export class Demand {
  readonly variables: Map<string, Tracked> = new Map();
  /** Whether it can matter which of two open steps finishes first. */
  races = false;
  readonly #bySite = new Map<StepSite | undefined, Tracked[]>();
  readonly #reads = new Map<StepSite | Region, Set<Tracked>>();

  constructor(readonly plan: Plan) {}

  /** The variables that a step holds; without one, those of the run. */
  at(site: StepSite | undefined): Tracked[] {
    return this.#bySite.get(site) ?? [];
  }

  /** What a step, or the end of a region, reads. */
  readBy(where: StepSite | Region): Variables {
    return this.#reads.get(where) ?? new Set();
  }

  /** Tracks all that templates read, and then its sources. */
  read(reader: Reader, templates: Json | undefined, literals?: string[]): void {
    const queue = this.#readAll(reader, templates, literals);
    for (const variable of queue) queue.push(...this.sourcesOf(variable));
  }

  protected note(where: StepSite | Region, variable: Tracked): void {
    this.#reads.set(where, (this.#reads.get(where) ?? new Set<Tracked>()).add(variable));
  }

  /** Gives the variable if it is new, or has new literals. */
  protected track(reader: Reader, variable: Variable, literals?: string[]): Tracked[] {
    const known = this.variables.get(variable.key);
    const tracked: Tracked = known ?? { ...variable };
    if (!known) {
      this.variables.set(variable.key, tracked);
      this.#bySite.set(variable.site, [...this.at(variable.site), tracked]);
    }
    const grows = literals && (!tracked.literals || literals.some((one) => !tracked.literals!.includes(one)));
    if (grows) tracked.literals = [...new Set([...tracked.literals ?? [], ...literals])];
    this.note(reader.site ?? reader.region, tracked);
    return (!known || grows) && tracked.name.split(".").length <= DEEPEST_NAME ? [tracked] : [];
  }

  #readAll(reader: Reader, templates: Json | undefined, literals?: string[]): Tracked[] {
    const changed: Tracked[] = [];
    const visit = (parts: TemplatePart[]): void => {
      for (const part of parts) {
        if (typeof part === "string") continue;
        const reading = readingOf(this.plan, reader, plainName(part));
        this.races ||= reading?.doubt === "race";
        if (reading) changed.push(...this.track(reader, reading.variable, literals));
        visit(part.name);
      }
    };
    mapStrings(templates ?? null, (template) => (visit(parseTemplate(template)), template));
    return changed;
  }

  protected sourcesOf({ site, name, literals }: Tracked): Tracked[] {
    if (!site) return [];
    const { node } = site;
    const [kind, ...keys] = name.split(".");
    const regions = layoutOf(this.plan).inside.get(site) ?? [];
    const from = (reader: Reader, templates: Json | undefined, path = keys): Tracked[] =>
      this.#readAll(reader, partOf(templates, path), literals);
    if (kind === "inputs" && node.type === "subworkflow") return from(readerAt(site), node.inputs);
    if (kind === "item" && node.type === "map") return from(readerAt(site), node.over, ["0", ...keys]);
    if (kind === "branches") {
      const region = regions.find(({ lane }) => lane === keys[0]);
      if (!region || keys[1] !== "outputs") return [];
      return lastSteps(region.graph).flatMap(({ id }) =>
        this.track({ region }, variableAt(region.sites.get(id), keys.slice(1).join(".")), literals)
      );
    }
    if (kind !== "outputs") return [];
    if (node.type === "subworkflow") return from({ region: regions[0] }, regions[0].workflow.outputs);
    if (node.type === "dag") return from({ region: regions[0] }, node.outputs);
    if (node.type !== "builtin" || !computes(node, `outputs.${keys[0]}`)) return [];
    if (node.call === "set") return from(readerAt(site), node.with);
    const { value, in: among = [], not_in = [] } = node.with!;
    return this.#readAll(readerAt(site), value, [among, not_in].flat().map(toText));
  }
}

/** A loop can copy a value into a part of itself, which would make ever longer names. */
const DEEPEST_NAME = 12;

/** The template that gives the part of a value under `keys`. */
function partOf(template: Json | undefined, keys: string[]): Json | undefined {
  if (!keys.length) return template;
  const [key, ...deeper] = keys;
  if (Array.isArray(template)) return partOf(template[Number(key)], deeper);
  if (isValues(template)) return partOf(own(template, key), deeper);
  const lone = typeof template === "string" ? lonePlaceholder(parseTemplate(template)) : undefined;
  return lone && plainName(lone) ? `\${${[plainName(lone), ...keys].join(".")}}` : template;
}
