/**
 * Which values can steer a run, and where each still matters. Following only those keeps both the proof and the
 * search small, however much else a workflow passes around.
 *
 * @module
 */
import { conditionsOf, declaredIn, literalsOf, operandsOf } from "../operands.ts";
import { edgesOf } from "../../workflow/graph.ts";
import { type Json, own } from "../../base/json.ts";
import type { Node, Plan } from "../../workflow/plan.ts";
import { layoutOf, type Region, type SiteLayout, type StepSite } from "../sites.ts";
import { Demand, type Tracked, type Variables } from "./demand.ts";
import { readerAt, variableAt } from "./variables.ts";

export class Tracking extends Demand {
  readonly #layout: SiteLayout;
  readonly #before = new Map<StepSite | Region, Set<Tracked>>();
  readonly #during = new Map<StepSite, Set<Tracked>>();

  constructor(plan: Plan) {
    super(plan);
    this.#layout = layoutOf(plan);
    for (const site of this.#layout.sites) {
      const { node } = site;
      const reader = readerAt(site);
      for (const operand of operandsOf(conditionsOf(node))) {
        this.read(reader, operand.template, literalsOf(operand, declaredIn(site.region.workflow)));
      }
      this.races ||= node.type === "parallel" && node.join === "any";
      if (node.type === "map") this.read(reader, node.over, []);
      this.read(reader, strictKeysOf(node));
      if ((node.on_exhausted ?? "ask") !== "ask") this.track(reader, variableAt(site, "visits"));
    }
    this.#survey(this.#layout.root);
  }

  /** The results that entering a step forgets: its own and, in a dag, those of its steps. */
  resultsOf(site: StepSite): Tracked[] {
    const inner = site.node.type === "dag" ? [...this.#layout.inside.get(site)![0].sites.values()] : [];
    return [
      ...this.at(site).filter(({ name }) => name !== "visits" && !name.startsWith("inputs.")),
      ...inner.flatMap((step) => this.resultsOf(step)),
    ];
  }

  /** What may still be read once a step, or a region, is about to be entered. */
  liveBefore(where: StepSite | Region): Variables {
    return this.#before.get(where)!;
  }

  /** What may still be read in its region while a step is open. */
  liveDuring(site: StepSite): Variables {
    return this.#during.get(site)!;
  }

  /** Works out what is live at each step of a region, inner regions first. */
  #survey(region: Region): void {
    const sites = [...region.sites.values()];
    for (const site of sites) {
      for (const inner of this.#layout.inside.get(site) ?? []) {
        this.#survey(inner);
        for (const variable of this.liveBefore(inner)) {
          const internal = variable.site?.region === inner ||
            (variable.site === site && variable.name.startsWith("inputs."));
          if (!internal) this.note(site, variable);
        }
      }
    }
    if (region.graph.start !== undefined) return this.#surveySequence(region, sites);
    const all = new Set([region, ...sites].flatMap((where) => [...this.readBy(where)]));
    for (const site of sites) this.#during.set(site, all);
    const results = new Set(sites.flatMap((site) => this.resultsOf(site)));
    this.#before.set(region, new Set([...all].filter((variable) => !results.has(variable))));
  }

  #surveySequence(region: Region, sites: StepSite[]): void {
    const edges = edgesOf(region.graph);
    const incoming = new Map<string, typeof edges>();
    for (const edge of edges) incoming.get(edge.to)?.push(edge) ?? incoming.set(edge.to, [edge]);
    const results = new Map(sites.map((site) => [site, new Set(this.resultsOf(site))]));
    const readAtEnd = [...this.readBy(region)];
    const queue: [target: string, variable: Tracked][] = readAtEnd.map((variable) => ["end", variable]);
    const liveBefore = (site: StepSite, variable: Tracked): void => {
      if (this.#before.get(site)!.has(variable)) return;
      this.#before.get(site)!.add(variable);
      queue.push([site.node.id, variable]);
    };
    const liveDuring = (site: StepSite, variable: Tracked): void => {
      this.#during.get(site)!.add(variable);
      if (!results.get(site)!.has(variable)) liveBefore(site, variable);
    };
    for (const site of sites) {
      this.#before.set(site, new Set());
      this.#during.set(site, new Set());
      for (const variable of this.readBy(site)) liveDuring(site, variable);
    }
    for (const [target, variable] of queue) {
      for (const { from, kind } of incoming.get(target) ?? []) {
        // A step that is over its cap is passed by, and keeps its results.
        (kind === "on_exhausted" ? liveBefore : liveDuring)(region.sites.get(from)!, variable);
      }
    }
    const all = new Set([...results.values()].flatMap((variables) => [...variables]));
    const atStart = this.liveBefore(region.sites.get(region.graph.start!)!);
    this.#before.set(region, new Set([...atStart].filter((variable) => !all.has(variable))));
  }
}

/** The templates in which a missing value stops the step. */
function strictKeysOf(node: Node): Json {
  const keys = ["artifact", "questions_artifact", "skill", "model", "max_visits"];
  return keys.map((key) => own(node as unknown as Record<string, Json>, key) ?? null);
}
