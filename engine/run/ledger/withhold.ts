/**
 * Keeps the outputs that a workflow neither declares nor cites out of the shared ledger. A script that prints a
 * server's whole reply would otherwise commit it.
 *
 * @module
 */
import { isValues, type Json, mapValues, own, type Values } from "../../base/json.ts";
import { findNode, graphsIn, graphsUnder } from "../../workflow/graph.ts";
import type { Graph, Node, Plan, Workflow } from "../../workflow/plan.ts";
import type { JournalRecord } from "../change.ts";
import { maskOf } from "../redact.ts";
import type { Parent } from "../state.ts";

/** What the engine itself reports of a script or a map. */
const ENGINE_OUTPUTS = new Set(["exit_code", "log", "edited", "count", "failed", "failures", "results"]);

/** The rest of a placeholder that stops at a whole set of outputs. */
const WHOLE = /^(?:(?:steps|branches)\.[^.]+\.?|(?:outputs|results|branches|-?\d+)(?:\.|$))*$/;

interface Holder {
  outputs?: Values | null;
  branches?: Record<string, { outputs?: Values }> | null;
}

/** @param parent The run's parent, if it is a child run. */
export function withholdOutputs<T extends Pick<JournalRecord, "change" | "state">>(
  record: T,
  plan: Plan,
  parent?: Parent,
): T {
  const route = parent?.route ?? [];
  const ruleAt = (path: string): Rule => new Rule(plan, [...route, ...path.split("/")], path);
  const steps = <H extends Holder | null>(entries: Record<string, H>): Record<string, H> =>
    mapValues(entries, (entry, path) => entry && ruleAt(path).entry(entry));
  const status = <H extends Holder>(run: H): H =>
    parent && run.outputs ? { ...run, outputs: new Rule(plan, route, "").copy(run.outputs) } : run;
  const { change, state } = record;
  if (state) {
    const shared = { ...state, run: status(state.run), steps: steps(state.steps) };
    if (state.kept) shared.kept = steps(state.kept);
    if (state.parent) shared.parent = withoutFrozenOutputs(plan, state.parent);
    return { ...record, state: shared };
  }
  const shared = { ...change };
  if (shared.run) shared.run = status(shared.run);
  if (shared.steps) shared.steps = steps(shared.steps);
  if (shared.lanes) shared.lanes = mapValues(shared.lanes, (lanes, path) => ruleAt(path).lanes(lanes));
  return { ...record, change: shared };
}

/** A child run holds a copy of each step around its item. */
function withoutFrozenOutputs(plan: Plan, parent: Parent): Parent {
  const frozen = (values: Json, segments: string[]): Json => {
    const shared = new Rule(plan, segments, segments.join("/")).entry(values as Values);
    if (!isValues(shared.steps)) return shared;
    return { ...shared, steps: mapValues(shared.steps, (inner, id) => frozen(inner, [...segments, id])) };
  };
  const steps = mapValues(parent.outer.steps, (values, id) => {
    const around = parent.route.map((_, depth) => [...parent.route.slice(0, depth), id]);
    return frozen(values, around.findLast((segments) => new Rule(plan, segments, id).node) ?? [id]);
  });
  return { ...parent, outer: { ...parent.outer, steps } };
}

/** Which outputs of one step are shared. */
class Rule {
  readonly node?: Node;
  /** The steps whose citations can reach them: this one, and the containers that hand its outputs on. */
  #citable: [Workflow, id: string][] = [];

  constructor(readonly plan: Plan, segments: string[], readonly path: string) {
    let workflow = plan.files[plan.main];
    let graph: Graph | undefined = workflow;
    for (const segment of segments) {
      // These hand on only what their own templates cite.
      if (this.node?.type === "subworkflow") workflow = plan.files[this.node.workflow];
      if (this.node?.type === "subworkflow" || (this.node?.type === "map" && this.node.outputs)) {
        this.#citable = [];
      }
      const [id, lane] = segment.split(/[[\]]/);
      const node: Node | undefined = this.node = graph && findNode(graph, id);
      this.#citable.push([workflow, id]);
      graph = node?.type === "parallel"
        ? node.branches.find((branch) => branch.id === lane)
        : node && graphsIn(plan, node)[0];
    }
  }

  entry<T extends Holder>(entry: T): T {
    const { outputs, branches } = entry;
    return {
      ...entry,
      ...(outputs && { outputs: this.#outputs(outputs) }),
      ...(branches && { branches: this.lanes(branches) }),
    };
  }

  lanes<T extends { outputs?: Values }>(lanes: Record<string, T>): Record<string, T> {
    return mapValues(lanes, (lane) => lane.outputs ? { ...lane, outputs: this.copy(lane.outputs) } : lane);
  }

  /** Outputs that a container has copied from the steps inside it. */
  copy(outputs: Values): Values {
    const { node, plan } = this;
    if (node && "outputs" in node && node.outputs) return outputs;
    const declared = node ? declaredInside(plan, node) : new Set();
    const kept = Object.entries(outputs).filter(([name]) => declared.has(name) || this.#isRead(name));
    return mapValues(
      Object.fromEntries(kept),
      (value, name) =>
        name === "results" && Array.isArray(value) && !declared.has(name)
          ? value.map((result) => isValues(result) ? this.copy(result) : result)
          : value,
    );
  }

  #outputs(outputs: Values): Values {
    const { node } = this;
    if (node?.type === "map" || node?.type === "dag") return this.copy(outputs);
    if (node && node.type !== "agent" && node.type !== "script") return outputs;
    return mapValues(
      outputs,
      (value, name) =>
        own(node?.outputs, name) || this.#isRead(name) ? value : maskOf(`steps.${this.path}.outputs.${name}`),
    );
  }

  #isRead(name: string): boolean {
    const reads = (rest: string): boolean =>
      WHOLE.test(rest) || rest.includes("${") || `.${rest}.`.includes(`.${name}.`);
    return ENGINE_OUTPUTS.has(name) ||
      this.#citable.some(([workflow, id]) =>
        [id, "*"].some((key) => citationsIn(workflow).get(key)?.some(reads))
      );
  }
}

const citations = new WeakMap<Workflow, Map<string, string[]>>();

/** What follows the id in each placeholder, by step id, or by `*` where the id is itself a placeholder. */
function citationsIn(workflow: Workflow): Map<string, string[]> {
  let cited = citations.get(workflow);
  if (cited) return cited;
  citations.set(workflow, cited = new Map());
  const text = JSON.stringify([workflow.nodes, workflow.outputs, workflow.inputs, workflow.defaults]);
  for (const [, id, rest] of text.matchAll(/\$\{\s*steps\.(?=([^.}\s]+)\.?([^}]*))/g)) {
    const key = id.includes("${") ? "*" : id;
    cited.set(key, [...new Set([...cited.get(key) ?? [], key === "*" ? "" : rest.trim()])]);
  }
  return cited;
}

const declarations = new WeakMap<Node, Set<string>>();

function declaredInside(plan: Plan, container: Node): Set<string> {
  let names = declarations.get(container);
  if (names) return names;
  const nodes = [...graphsUnder(plan, graphsIn(plan, container))].flatMap((graph) => graph.nodes);
  names = new Set(nodes.flatMap((node) => Object.keys("outputs" in node && node.outputs || {})));
  declarations.set(container, names);
  return names;
}
