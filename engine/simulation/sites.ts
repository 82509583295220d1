/**
 * The steps of a plan before any run: each node at each place where it can be entered.
 *
 * @module
 */
import { type Graph, isContainer, type Node, type Plan, type Workflow } from "../workflow/plan.ts";

/** One level of a step's path. */
export interface Segment {
  id: string;
  /** A branch id or an item's index; {@link ANY_ITEM} for the items of a map that has not run. */
  lane?: string;
  /** The text of the item. */
  item?: string;
}

export const ANY_ITEM = "*";

export interface StepSite {
  /** Such as `design/repos[*]/write`. */
  path: string;
  segments: Segment[];
  node: Node;
  region: Region;
}

/** A graph at one place: a scope, less the index of its item. */
export interface Region {
  prefix: string;
  graph: Graph;
  workflow: Workflow;
  owner?: StepSite;
  lane?: string;
  sites: Map<string, StepSite>;
}

export interface SiteLayout {
  root: Region;
  /** Outer steps before inner ones, and otherwise as written. */
  sites: StepSite[];
  byPath: Map<string, StepSite>;
  inside: Map<StepSite, Region[]>;
}

const layouts = new WeakMap<Plan, SiteLayout>();

export function layoutOf(plan: Plan): SiteLayout {
  const known = layouts.get(plan);
  if (known) return known;
  const sites: StepSite[] = [];
  const inside = new Map<StepSite, Region[]>();
  const lay = (graph: Graph, workflow: Workflow, owner?: StepSite, lane?: string): Region => {
    const prefix = owner ? `${owner.path}${lane === undefined ? "" : `[${lane}]`}/` : "";
    const above = owner ? [...owner.segments.slice(0, -1), { id: owner.node.id, lane }] : [];
    const region: Region = { prefix, graph, workflow, owner, lane, sites: new Map() };
    for (const node of graph.nodes) {
      const site = { path: prefix + node.id, segments: [...above, { id: node.id }], node, region };
      region.sites.set(node.id, site);
      sites.push(site);
      if (!isContainer(node)) continue;
      inside.set(
        site,
        node.type === "subworkflow"
          ? [lay(plan.files[node.workflow], plan.files[node.workflow], site)]
          : node.type === "parallel"
          ? node.branches.map((branch) => lay(branch, workflow, site, branch.id))
          : [lay(node.body, workflow, site, node.type === "map" ? ANY_ITEM : undefined)],
      );
    }
    return region;
  };
  const root = lay(plan.files[plan.main], plan.files[plan.main]);
  const layout = { root, sites, inside, byPath: new Map(sites.map((site) => [site.path, site])) };
  layouts.set(plan, layout);
  return layout;
}

/** The site of a step in a run. */
export function siteOf(plan: Plan, step: string): StepSite {
  const { byPath } = layoutOf(plan);
  const direct = byPath.get(step);
  if (direct) return direct;
  let site!: StepSite;
  let prefix = "";
  for (const segment of step.split("/")) {
    const [id] = segment.split("[");
    site = byPath.get(prefix + id)!;
    prefix += `${site.node.type === "map" ? `${id}[${ANY_ITEM}]` : segment}/`;
  }
  return site;
}

/** A site's path from the top of its own file, which is the same wherever the file is included. */
export function pathInFile(site: StepSite): string {
  let { owner } = site.region;
  while (owner && owner.node.type !== "subworkflow") owner = owner.region.owner;
  return owner ? site.path.slice(owner.path.length + 1) : site.path;
}

/** The site that `${steps.ID}` means in a region. */
export function siteNamed(region: Region, id: string): StepSite | undefined {
  return region.sites.get(id) ?? (region.owner && siteNamed(region.owner.region, id));
}
