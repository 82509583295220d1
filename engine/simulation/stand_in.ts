import { mapValues } from "../base/json.ts";
import type { BuiltinNode, ContainerNode, Graph, Node, OutputType, Plan } from "../workflow/plan.ts";
import { layoutOf, type Region, type StepSite } from "./sites.ts";

/** The `call` of a step that stands for a container. No catalog has it, so it always takes a reply. */
const STAND_IN = "(stand-in)";

const MAP_OUTPUTS: Record<string, OutputType> = { results: "list", count: "number", failed: "number" };

const variants = new WeakMap<Plan, Map<string, Plan>>();

/** A plan in which the containers at these sites are single steps. Other uses of the same files are untouched. */
export function withStandIns(plan: Plan, containers: StepSite[]): Plan {
  if (!containers.length) return plan;
  const known = variants.get(plan) ?? new Map<string, Plan>();
  variants.set(plan, known);
  const key = containers.map(({ path }) => path).sort().join(" ");
  if (!known.has(key)) known.set(key, replaceIn(plan, new Set(containers)));
  return known.get(key)!;
}

function replaceIn(plan: Plan, containers: Set<StepSite>): Plan {
  const { root, inside } = layoutOf(plan);
  const files = { ...plan.files };
  const around = new Set<StepSite>();
  for (const site of containers) {
    for (let outer = site.region.owner; outer; outer = outer.region.owner) around.add(outer);
  }

  const rebuild = <G extends Graph>(graph: G, { sites }: Region): G => ({
    ...graph,
    nodes: [...sites.values()].map(rebuildNode),
  });
  const rebuildNode = (site: StepSite): Node => {
    if (!containers.has(site) && !around.has(site)) return site.node;
    const node = site.node as ContainerNode;
    if (containers.has(site)) return standIn(plan, node);
    const regions = inside.get(site)!;
    if (node.type === "parallel") {
      return { ...node, branches: node.branches.map((branch, index) => rebuild(branch, regions[index])) };
    }
    if (node.type !== "subworkflow") return { ...node, body: rebuild(node.body, regions[0]) } as Node;
    const workflow = `${node.workflow}#${site.path}`;
    files[workflow] = rebuild(plan.files[node.workflow], regions[0]);
    return { ...node, workflow };
  };
  files[plan.main] = rebuild(plan.files[plan.main], root);
  return { ...plan, files };
}

function standIn(plan: Plan, node: ContainerNode): BuiltinNode {
  const { id, label, when, needs, routes, max_visits, on_exhausted, on_fail, retries, backoff, timeout } =
    node;
  const flow = {
    id,
    label,
    when,
    needs,
    routes,
    max_visits,
    on_exhausted,
    on_fail,
    retries,
    backoff,
    timeout,
  };
  const templates = node.type === "subworkflow"
    ? plan.files[node.workflow].outputs
    : node.type === "dag" && node.outputs;
  return {
    ...flow,
    type: "builtin",
    call: STAND_IN,
    with: node.type === "subworkflow" ? node.inputs : undefined,
    outputs: node.type === "map" ? MAP_OUTPUTS : mapValues(templates || {}, () => "any"),
  };
}
