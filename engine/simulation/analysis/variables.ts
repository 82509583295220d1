/**
 * What a placeholder reads, before any run.
 *
 * @module
 */
import { own } from "../../base/json.ts";
import type { Graph, Node, Plan } from "../../workflow/plan.ts";
import type { Placeholder } from "../../workflow/templates/template.ts";
import { layoutOf, type Region, siteNamed, type StepSite } from "../sites.ts";
import { transitiveNeeds } from "./dag_order.ts";

/** Something that a run stores and a template can read. */
export interface Variable {
  key: string;
  /** The step that holds it; for an input, the step that called the file. The run's own inputs have none. */
  site?: StepSite;
  /** Such as `outputs.verdict`, `status`, `visits`, `branches.api.status`, `inputs.mode` or `config.a.b`. */
  name: string;
}

/** Where a template is filled in: at a step or, without one, at the end of a region. */
export interface Reader {
  region: Region;
  site?: StepSite;
}

export interface Reading {
  variable: Variable;
  /**
   * What can make two reads differ though the run stored nothing in between: an `edit` of config, the environment
   * or a JSON file that is read through; a `race` with the step; or the value's being one that is `unfollowed`.
   */
  doubt?: "edit" | "race" | "unfollowed";
}

export function variableAt(site: StepSite | undefined, name: string): Variable {
  return { key: `${site?.path ?? ""} ${name}`, site, name };
}

export function readerAt(site: StepSite): Reader {
  return { region: site.region, site };
}

/** Empty when other placeholders make up the name. */
export function plainName({ name }: Placeholder): string {
  return name.length === 1 && typeof name[0] === "string" ? name[0].trim() : "";
}

export function readingOf(plan: Plan, reader: Reader, placeholder: string): Reading | undefined {
  const [root, id, ...rest] = placeholder.split(".");
  if (root === "config" || root === "env") {
    return { variable: variableAt(undefined, placeholder), doubt: "edit" };
  }
  const doubt = rest.length ? "edit" : undefined;
  if (root === "inputs") return { variable: variableAt(callerOf(reader.region), placeholder), doubt };
  const map = root === "loop" ? mapAround(reader.region, id) : undefined;
  if (map) return { variable: variableAt(map, ["item", ...rest].join(".")), doubt };
  const named = root === "steps" ? siteNamed(reader.region, id) : undefined;
  let [site, keys] = [named, rest];
  for (; site && keys[0] === "steps" && keys.length > 2; keys = keys.slice(2)) {
    site = site.node.type === "dag" ? layoutOf(plan).inside.get(site)![0].sites.get(keys[1]) : undefined;
  }
  if (!site) return undefined;
  const variable = variableAt(site, keys.join("."));
  if (!isSettledFor(reader, named!)) return { variable, doubt: "race" };
  // An agent is held to its types, and so what it gave as an object or a list is no file's path.
  const type = site.node.type === "agent" && keys[0] === "outputs" && own(site.node.outputs, keys[1]);
  const inObject = keys.length === 3 && (type === "object" || type === "list");
  if (isStatusOrOutput(variable) || inObject) return { variable };
  return { variable, doubt: keys[0] === "outputs" ? "edit" : "unfollowed" };
}

/** Whether it is a step's status or one whole output. Of any other, the analysis knows only what conditions show. */
export function isStatusOrOutput({ site, name }: Variable): boolean {
  const fact = site?.node.type === "parallel" ? name.replace(/^branches\.[^.]+\./, "") : name;
  return /^(?:status|outputs\.[^.]+)$/.test(fact);
}

/** The output that `set` or `compare` computes from its arguments alone. */
export function computes(node: Node, name: string): "set" | "compare" | undefined {
  if (node.type !== "builtin") return undefined;
  if (node.call === "set") {
    return own(node.with, name.slice("outputs.".length)) === undefined ? undefined : "set";
  }
  return node.call === "compare" && name === "outputs.condition" ? "compare" : undefined;
}

/** The steps whose outputs may become those of their branch. */
export function lastSteps({ nodes }: Graph): Node[] {
  return nodes.filter((node) =>
    [...node.routes, ...node.type === "gate" ? node.options : []].some(({ to }) => to === "end")
  );
}

function mapAround({ owner }: Region, name: string): StepSite | undefined {
  const found = owner?.node.type === "map" && (name === "item" || name === owner.node.as);
  return found ? owner : owner && mapAround(owner.region, name);
}

function callerOf({ owner }: Region): StepSite | undefined {
  return owner && (owner.node.type === "subworkflow" ? owner : callerOf(owner.region));
}

/** Whether a step cannot be changing while the reader reads it. */
function isSettledFor(reader: Reader, step: StepSite): boolean {
  let { site, region } = reader;
  while (region !== step.region) [site, region] = [region.owner, region.owner!.region];
  if (site === step) return reader.site === step;
  return !site || region.owner?.node.type !== "dag" ||
    transitiveNeeds(region.graph, site.node).has(step.node);
}
