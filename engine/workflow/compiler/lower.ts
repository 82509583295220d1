/**
 * Spells out a written workflow's shorthand, giving the plan's nodes. Parts that the schema refused are
 * absent here and get blank stand-ins, so that lint can go on; such a plan is never handed out.
 *
 * @module
 */
import { isValues, type Json, mapValues, type Values } from "../../base/json.ts";
import type {
  Check,
  Graph,
  InputSpec,
  MapNode,
  Node,
  OutputType,
  Route,
  TaskNode,
  Workflow,
} from "../plan.ts";
import { COMMAND_CHECK } from "../plan.ts";
import type { DocumentPath } from "../problem.ts";
import type { WrittenNode, WrittenWorkflow } from "../schema/schema.ts";
import type { Salvaged } from "../schema/shape.ts";
import type { LintScope, NodeSite, Unit } from "./unit.ts";
import { resolveScalars } from "../document/yaml_tags.ts";

type Written = Salvaged<WrittenNode>;
/** The hash is left to `compile`, which needs it only for a plan. */
type FileFacts = Pick<Workflow, "file" | "source" | "dialect" | "tier" | "name">;

export function lowerWorkflow(unit: Unit, written: Salvaged<WrittenWorkflow>, facts: FileFacts): Workflow {
  const { $schema: _, version: _version, ui: _ui, nodes, start, inputs, phases, ...rest } = written;
  const workflow = {
    ...facts,
    sha256: "",
    defaults: {},
    outputs: {},
    ...rest,
    inputs: mapValues(inputs ?? {}, (spec = {}) => lowerInput(spec)),
    ...(phases && { phases: filled(phases, ({ id = "", title = id }) => ({ id, title })) }),
    start,
    nodes: [],
  } as Workflow;
  lowerSteps(unit, nodes, { kind: "file", graph: workflow, path: [] });
  return workflow;
}

function lowerInput(written: Partial<Omit<InputSpec, "default">> & { default?: unknown }): InputSpec {
  const { type = "string", default: value, ...rest } = written;
  const keep = type === "string" || type === "list" ? "text" : "value";
  return { type, ...rest, ...(value !== undefined && { default: resolveScalars(value, keep) }) };
}

/** Fills `shell.graph` with the steps, and records their scope in the unit. */
function lowerSteps(
  unit: Unit,
  steps: unknown[] = [],
  shell: Omit<LintScope, "sites" | "ids">,
  isolate?: string,
): void {
  const scope: LintScope = { ...shell, sites: [], ids: new Map() };
  unit.scopes.push(scope);
  scope.owner?.inner.push(scope);
  const key = scope.kind === "file" ? "nodes" : "steps";
  (steps as Written[]).forEach((written, index, all) => {
    const following = scope.kind === "map" ? all[index + 1]?.id : undefined;
    lowerNode(unit, written, scope, [...scope.path, key, index], following ?? "end", isolate);
  });
  if (scope.kind !== "dag") scope.graph.start ??= scope.graph.nodes[0]?.id;
  for (const site of scope.sites) {
    lowerIfSucceeded(unit, site, (steps[Number(site.path.at(-1))] as Written).if_succeeded);
  }
}

function lowerIfSucceeded(unit: Unit, { node, path, scope }: NodeSite, wanted?: "any" | "all"): void {
  if (!wanted || unit.refused(path, "needs")) return;
  if (!node.needs?.length) {
    const message = 'Only a step with "needs", in a dag, has "if_succeeded"';
    return unit.error("unknown-key", message, [...path, "if_succeeded"], { atKey: true });
  }
  // A need that names no step is blamed where it is written.
  const statuses = node.needs.filter((id) => scope.ids.has(id)).map((id) => `\${steps.${id}.status}`);
  const conditions = wanted === "any"
    ? [`done in [${statuses.join(", ")}]`]
    : statuses.map((status) => `${status} == done`);
  if (statuses.length) node.when = [...node.when ?? [], ...conditions];
}

function lowerNode(
  unit: Unit,
  written: Written,
  scope: LintScope,
  path: DocumentPath,
  following: string,
  inherited?: string,
): void {
  // Most keys pass through as they are, so the node starts as a copy and is corrected below.
  const { next: _, if_succeeded: _succeeded, needs, steps, isolate: own, ...kept } = written as Written & {
    steps?: unknown[];
    isolate?: string;
  };
  const routes = lowerRoutes(unit, written, scope, path, following);
  const node = { id: "", type: "agent", ...kept, routes } as Node;
  const site: NodeSite = { node, path, scope, inner: [], plainRoute: !written.routes };
  scope.graph.nodes.push(node);
  scope.sites.push(site);
  unit.sites.push(site);
  if (node.id && !scope.ids.has(node.id)) scope.ids.set(node.id, site);
  if (needs && scope.kind === "dag") node.needs = Array.from(needs, (need) => need ?? "");
  else if (needs) {
    const message = 'Only a step in a dag has "needs": elsewhere, order steps with "next"';
    unit.error("unknown-key", message, [...path, "needs"], { atKey: true });
  }
  // Asking about the step first would keep the map's own policy from ever applying.
  const map = scope.kind === "map" ? scope.owner!.node as MapNode : undefined;
  if (map?.on_item_fail && node.type !== "gate" && node.type !== "interview") node.on_fail ??= "abort";
  // A limit of 0 could never be met, so it stands for the default.
  if ("timeout" in node && !node.timeout) delete node.timeout;

  if (node.type === "agent" || node.type === "script" || node.type === "builtin") {
    const { outputs, checks, cache } = written as Salvaged<Extract<WrittenNode, { call: string }>>;
    if (outputs) Object.assign(node, lowerOutputs(outputs));
    if (checks) {
      node.checks = filled(checks, (check, index) => lowerCheck(unit, check, [...path, "checks", index]));
    }
    if (cache) node.cache = { reads: cache.reads as string[] ?? [] };
    if (cache?.writes) node.cache!.writes = cache.writes as string[];
  }
  switch (written.type) {
    case undefined:
    case "agent":
      if ((own ?? inherited) === "worktree") Object.assign(node, { isolate: "worktree" });
      break;
    case "script":
    case "subworkflow":
      if (own === "worktree") Object.assign(node, { isolate: "worktree" });
      else if (written.type === "script" && written.inputs) {
        const message = 'The "inputs" of a script choose its checkout: add "isolate: worktree", or use "env"';
        unit.error("unknown-key", message, [...path, "inputs"], { atKey: true });
      }
      break;
    case "gate": {
      const options = filled(written.options, (option) => ({ id: "", label: "", to: "", ...option }));
      Object.assign(node, { options, prompt: written.prompt ?? "" });
      if (!written.prompt && !unit.refused(path, "prompt")) {
        unit.warn("missing-key", 'This gate has no "prompt" to ask', path);
      }
      break;
    }
    case "parallel": {
      const branches = filled(written.branches, ({ steps, ...branch }, index) => {
        const graph = { id: "", ...branch, nodes: [] };
        lowerSteps(
          unit,
          steps,
          { kind: "branch", graph, path: [...path, "branches", index], owner: site },
          own,
        );
        return graph;
      });
      Object.assign(node, { branches });
      break;
    }
    case "map":
    case "dag": {
      const body: Graph = { nodes: [] };
      lowerSteps(unit, steps, { kind: written.type, graph: body, path, owner: site }, own);
      Object.assign(node, { body });
    }
  }
}

function lowerRoutes(
  unit: Unit,
  written: Written,
  scope: LintScope,
  path: DocumentPath,
  following: string,
): Route[] {
  const { next, routes, when, type } = written;
  const routed = next !== undefined ? "next" : routes ? "routes" : undefined;
  const refuse = (code: string, message: string): void =>
    unit.error(code, message, [...path, routed!], { atKey: true });
  if (scope.kind === "dag") {
    if (routed) refuse("route-in-dag", `A step in a dag has no "${routed}": order steps with "needs"`);
    return [];
  }
  if (type === "gate" && !when && !unit.refused(path, "when")) {
    if (routed) {
      refuse("unknown-key", `A gate without "when" has no "${routed}": its options say where to go`);
    }
    return [];
  }
  if (type === "gate" && !routed && !unit.refused(path, "next", "routes")) {
    unit.error("missing-key", 'A gate with "when" needs "next", for when it is skipped', path);
  }
  if (next !== undefined && routes) refuse("route-and-next", 'A step has "next" or "routes", not both');
  if (!routes) return [{ to: next ?? following }];
  return filled(routes, ({ when, to = "" }) => when?.length ? { when: when as string[], to } : { to });
}

function lowerOutputs(written: unknown[] | object): Pick<TaskNode, "outputs" | "secret_outputs"> {
  if (Array.isArray(written)) return { outputs: Object.fromEntries(written.map((name) => [name, "scalar"])) };
  const specs = written as Values;
  const outputs = mapValues(specs, (spec) => (isValues(spec) ? spec.type ?? "scalar" : spec) as OutputType);
  const secret = Object.entries(specs).flatMap(([name, spec]) => isValues(spec) && spec.secret ? [name] : []);
  return { outputs, ...(secret.length && { secret_outputs: secret }) };
}

function lowerCheck(unit: Unit, check: object, path: DocumentPath): Check {
  if (COMMAND_CHECK in check || unit.refused(path, COMMAND_CHECK)) {
    return { call: COMMAND_CHECK, with: check as Values };
  }
  const entries: [string, Json][] = Object.entries(check);
  if (entries.length !== 1 && !unit.refused(path.slice(0, -1), path.at(-1)!)) {
    unit.error(
      "bad-type",
      "A check is one name with its arguments, such as file_nonempty: { path: a.md }",
      path,
    );
  }
  const [call = "", values] = entries[0] ?? [];
  return { call, with: isValues(values) ? values : {} as Values };
}

/** Maps a list of maps, with an empty one in each hole. */
function filled<T extends object, U>(
  list: (T | undefined)[] | undefined,
  change: (item: T, index: number) => U,
): U[] {
  return Array.from(list ?? [], (item, index) => change(item ?? {} as T, index));
}
