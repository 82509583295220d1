/** What follows the id in `${steps.ID.…}` is something that the step has. @module */
import { own } from "../../base/json.ts";
import { isTask, type Node, type ParallelNode } from "../plan.ts";
import { quoteAll, truncate } from "../../base/text.ts";
import type { LintScope, NodeSite, Unit } from "../compiler/unit.ts";
import { ANY_NAME } from "./builtins.ts";
import type { Segments } from "./names.ts";
import type { Blame } from "./references.ts";

const FACTS = ["outputs", "status", "reason", "visits", "worktree", "branch"];

/** The outputs that a step has by its type alone. */
export const OWN_OUTPUTS = {
  script: ["exit_code", "log"],
  gate: ["choice"],
  map: ["results", "failures", "count", "failed"],
  interview: [
    "context_path",
    "summary",
    "confirmed_count",
    "assumption_count",
    "deferred_count",
    "raised_count",
  ],
};

export function lintStepField(unit: Unit, site: NodeSite, segments: Segments, blame: Blame): void {
  const { node } = site;
  const [field, name, ...rest] = segments;
  if (field === undefined && segments.length) return;
  const fields = [
    ...FACTS,
    ...node.type === "parallel" ? ["branches"] : node.type === "dag" ? ["steps"] : [],
  ];
  if (field === undefined || !fields.includes(field)) {
    return blame(
      field === undefined ? "error" : "warn",
      "bad-placeholder",
      `must go on with one of ${fields.join(", ")} after "${node.id}."`,
      field,
      fields,
    );
  }
  if (name === undefined) return;
  if (field === "outputs") {
    lintOutput(unit, [site], `step "${node.id}"`, name, blame);
    lintListField(node, name, rest[0], blame);
  } else if (field === "steps") {
    const { ids } = site.inner[0];
    if (ids.has(name)) lintStepField(unit, ids.get(name)!, rest, blame);
    else blame("warn", "bad-placeholder", `names no step of dag "${node.id}"`, name, ids.keys());
  } else if (field === "branches" && node.type === "parallel") {
    const branches = branchesOf(site, node);
    const branch = branches.get(name);
    if (!branch) blame("warn", "bad-placeholder", `names no branch of "${node.id}"`, name, branches.keys());
    else if (rest[0] === "outputs" && rest[1]) {
      lintOutput(unit, branch.sites, `branch "${name}"`, rest[1], blame);
    }
  }
}

function lintListField(node: Node, output: string, field: string | undefined, blame: Blame): void {
  const isList = node.type === "map"
    ? output === "results" || output === "failures"
    : isTask(node) && own(node.outputs, output) === "list";
  if (!isList || field === undefined || /^(?:-?\d+|length)$/.test(field)) return;
  blame("warn", "bad-placeholder", `is always empty: a list has an index or "length", and no "${field}"`);
}

const branchIndexes = new WeakMap<NodeSite, Map<string, LintScope>>();

function branchesOf(site: NodeSite, { branches }: ParallelNode): Map<string, LintScope> {
  if (!branchIndexes.has(site)) {
    branchIndexes.set(site, new Map(branches.map(({ id }, index) => [id, site.inner[index]])));
  }
  return branchIndexes.get(site)!;
}

function lintOutput(unit: Unit, sites: NodeSite[], subject: string, name: string, blame: Blame): void {
  const dropsStdout = ({ node }: NodeSite): boolean =>
    node.type === "script" && !node.skill && !own(node.outputs, "stdout");
  if (name === "stdout" && unit.workflow.dialect === "native" && sites.every(dropsStdout)) {
    return blame("warn", "undeclared-output", `is not kept unless ${subject} declares "outputs: [stdout]"`);
  }
  // The last step is the likeliest to have it.
  if (sites.findLast((site) => outputsOf(unit, site)?.includes(name) ?? true)) return;
  const known = [...new Set(sites.flatMap((site) => outputsOf(unit, site)!))];
  const has = known.length ? `; it has ${truncate(quoteAll(known), 200)}` : "";
  blame("warn", "undeclared-output", `reads an output that ${subject} does not declare${has}`, name, known);
}

/** The names of a step's outputs; `undefined` when they cannot be known before it runs. */
function outputsOf(unit: Unit, site: NodeSite): string[] | undefined {
  const { node, path } = site;
  if (unit.refused(path, "outputs", "type", "options")) return undefined;
  const declared = "outputs" in node ? Object.keys(node.outputs ?? {}) : [];
  switch (node.type) {
    case "agent":
      return declared;
    case "dag":
      return node.outputs && declared;
    case "script":
      return !node.skill && declared.some((name) => name !== "stdout")
        ? [...declared, ...OWN_OUTPUTS.script, ...node.inputs?.commit ? ["edited"] : []]
        : undefined;
    case "builtin": {
      const given = own(unit.sources.builtins, node.call)?.outputs;
      return given && [...declared, ...Object.keys(ANY_NAME in given ? node.with ?? {} : given)];
    }
    case "gate":
      return [...OWN_OUTPUTS.gate, ...node.options.flatMap(({ input }) => input ?? [])];
    case "interview":
      return OWN_OUTPUTS.interview;
    case "subworkflow": {
      const child = unit.children.get(site);
      return child && Object.keys(child.workflow.outputs);
    }
    case "map":
      return OWN_OUTPUTS.map;
    case "parallel":
      return [];
  }
}
