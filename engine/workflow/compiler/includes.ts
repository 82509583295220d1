/** Loads a workflow with all that it includes, and checks how they fit together. @module */
import { basename, dirname, join } from "pathe";
import { own } from "../../base/json.ts";
import { type Loaded, loadWorkflow } from "./load.ts";
import { locateWorkflow, tierOf, workflowIds } from "../locate.ts";
import { type Overlay, readOverlays } from "../overlays/overlay.ts";
import { projectPath } from "../../base/paths.ts";
import { CHECKOUT_INPUTS, type SubworkflowNode, type Tier } from "../plan.ts";
import { PACKAGE_WORKFLOWS, type Sources } from "../sources.ts";
import { nearest } from "../../base/suggest.ts";
import type { NodeSite, Unit } from "./unit.ts";

/** How many subworkflow steps may lie between the main file and any other. */
const MAX_INCLUDE_DEPTH = 4;

/** Every file that `main` leads to, itself first. Each is read once, however often it is included. */
export function loadAll(
  main: string,
  text: string,
  sources: Sources,
  overlays: Overlay[] = readOverlays(sources),
): Map<string, Loaded> {
  const files = new Map([[main, loadWorkflow(main, text, sources, overlays)]]);
  const deepest = new Map<Unit, number>();
  const blamed = new Set<NodeSite>();

  const include = (unit: Unit, site: NodeSite<SubworkflowNode>, chain: string[]): void => {
    const { node } = site;
    const refuse = (code: string, message: string, suggestion?: string): void => {
      blamed.add(site);
      unit.children.delete(site);
      unit.error(code, message, [...site.path, "workflow"], { suggestion });
    };
    // By where the file lives, not by who included it: a package workflow's children are never shadowed.
    const from = tierOf(unit.workflow.file);
    const file = locateWorkflow(node.workflow, sources, from)?.file;
    if (file === undefined) {
      const meant = nearestWorkflow(node.workflow, sources, from, dirname(unit.workflow.file));
      return refuse("subworkflow-missing-file", describeMissingWorkflow(node.workflow), meant);
    }
    const longer = [...chain, file];
    if (chain.includes(file)) {
      return refuse(
        "subworkflow-cycle",
        `Workflows include each other: ${longer.slice(chain.indexOf(file)).join(" -> ")}`,
      );
    }
    if (chain.length > MAX_INCLUDE_DEPTH) {
      return refuse(
        "subworkflow-too-deep",
        `Workflows nest more than ${MAX_INCLUDE_DEPTH} deep: ${longer.join(" -> ")}`,
      );
    }
    node.workflow = file;
    if (!files.has(file)) files.set(file, loadWorkflow(file, sources.read(file)!, sources, overlays));
    const child = files.get(file)!.unit;
    if (!child) return;
    if (!unit.children.has(site)) lintInputs(unit, site, child);
    unit.children.set(site, child);
    descend(child, longer);
  };

  const descend = (unit: Unit, chain: string[]): void => {
    // Only a longer chain can show something new, so a file is walked once for each depth at most.
    if ((deepest.get(unit) ?? 0) >= chain.length) return;
    deepest.set(unit, chain.length);
    for (const site of unit.sites) {
      if (site.node.type !== "subworkflow" || site.node.workflow === undefined || blamed.has(site)) continue;
      include(unit, site as NodeSite<SubworkflowNode>, chain);
    }
  };

  const { unit } = files.get(main)!;
  if (unit) descend(unit, [main]);
  return files;
}

export function describeMissingWorkflow(idOrPath: string): string {
  return projectPath(idOrPath) === undefined
    ? `Cannot use workflow "${idOrPath}": give a path from the project's root that stays inside it`
    : `Cannot find workflow "${idOrPath}"`;
}

/** The workflow that was probably meant: a misspelt id or file name, or a path from the wrong folder. */
export function nearestWorkflow(
  idOrPath: string,
  sources: Sources,
  from?: Tier,
  folder: string = PACKAGE_WORKFLOWS,
): string | undefined {
  const path = projectPath(idOrPath);
  if (path === undefined) return undefined;
  for (const directory of [dirname(path), folder]) {
    const name = nearest(
      basename(path),
      sources.list(directory).filter((name) => /\.(?:ya?ml|json)$/i.test(name)),
    );
    if (name) return join(directory, name);
    if (sources.list(directory).includes(`${path}.yaml`)) return join(directory, `${path}.yaml`);
  }
  return nearest(path, workflowIds(sources, from));
}

/** Warns, since an undeclared input is only never read, and a missing one fails only the step that calls it. */
function lintInputs(unit: Unit, { node, path }: NodeSite<SubworkflowNode>, child: Unit): void {
  const { inputs, inputs_file, file } = child.workflow;
  if (inputs_file || unit.refused(path, "inputs")) return;
  const unset = Object.keys(inputs).filter((name) => name !== "slug" && own(node.inputs, name) === undefined);
  const misspelt = new Set<string>();
  for (const name of Object.keys(node.inputs ?? {})) {
    if (Object.hasOwn(inputs, name) || name === "slug" || child.refused([], "inputs")) continue;
    if (node.isolate && CHECKOUT_INPUTS.includes(name)) continue;
    const { suggestion } = unit.meant(name, unset);
    if (suggestion) misspelt.add(suggestion);
    const message = `${file} declares no input "${name}"`;
    unit.warn("unknown-input", message, [...path, "inputs", name], { atKey: true, suggestion });
  }
  for (const name of unset) {
    if (!inputs[name].required || inputs[name].default !== undefined || misspelt.has(name)) continue;
    unit.warn("missing-input", `${file} requires the input "${name}", which this step does not give`, [
      ...path,
      "workflow",
    ]);
  }
}
