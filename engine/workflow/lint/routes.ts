/** Ids are unique, and everything that names a step names one that exists. @module */
import type { DocumentPath } from "../problem.ts";
import type { LintScope, NodeSite, Unit } from "../compiler/unit.ts";

const ENDINGS = ["end", "abort"];
const FAILURE_POLICIES = ["ask", "continue", "abort", "abort-run"];
const CAP_POLICIES = ["ask", "abort"];

export function lintRoutes(unit: Unit): void {
  for (const scope of unit.scopes) {
    lintStart(unit, scope);
    for (const site of scope.sites) {
      const { id } = site.node;
      if (id && scope.ids.get(id) !== site) {
        unit.error("dup-id", `Another step here is already named "${id}"`, [...site.path, "id"]);
      }
      lintTargets(unit, site);
      lintDefaultRoute(unit, site);
    }
  }
}

function lintStart(unit: Unit, { kind, graph: { start }, ids, sites, path }: LintScope): void {
  // A step whose id the schema refused may be the one that is meant.
  if (start === undefined || ids.has(start) || !ids.size || sites.some(({ node }) => !node.id)) return;
  const code = kind === "branch" ? "branch-bad-start" : "no-start";
  unit.error(
    code,
    `Cannot start at "${start}": no step here has that id`,
    [...path, "start"],
    unit.meant(start, ids.keys()),
  );
}

function lintTargets(unit: Unit, { node, path, scope, plainRoute }: NodeSite): void {
  const check = (target: string | undefined, words: string[], ...keys: DocumentPath): void => {
    if (target === undefined || words.includes(target) || scope.ids.has(target)) return;
    // A blank stands in for a target that the schema has already refused.
    if (!target && unit.refused(path, keys[0])) return;
    const key = keys.findLast((step) => typeof step === "string");
    const hint = isOutside(scope, target) ? `, and a route cannot leave its ${scope.kind}` : "";
    const message = `"${key}" names "${target}", which is not a step here${hint}`;
    unit.error(
      "missing-route-target",
      message,
      [...path, ...keys],
      unit.meant(target, scope.ids.keys(), words),
    );
  };

  node.routes.forEach(({ to }, index) =>
    check(to, ENDINGS, ...plainRoute ? ["next"] : ["routes", index, "to"])
  );
  check(node.on_exhausted, CAP_POLICIES, "on_exhausted");
  if ("on_fail" in node) check(node.on_fail, FAILURE_POLICIES, "on_fail");
  node.needs?.forEach((need, index) => check(need, [], "needs", index));
  if (node.type !== "gate") return;
  node.options.forEach(({ to }, index) => {
    if (scope.kind !== "dag" || !to || ENDINGS.includes(to)) {
      return check(to, ENDINGS, "options", index, "to");
    }
    const message = 'In a dag, an option leads to "end" (go on) or "abort"';
    unit.error("route-in-dag", message, [...path, "options", index, "to"]);
  });
}

function isOutside(scope: LintScope, id: string): boolean {
  const outer = scope.owner?.scope;
  return outer !== undefined && (outer.ids.has(id) || isOutside(outer, id));
}

function lintDefaultRoute(unit: Unit, { node: { routes }, path }: NodeSite): void {
  const first = routes.findIndex(({ when }) => !when);
  if (first === routes.length - 1 || unit.refused(path, "routes")) return;
  if (first < 0) {
    const message = 'The last route must have no "when", for when no other matches';
    unit.error("no-default-route", message, [...path, "routes", routes.length - 1]);
  } else {
    const message = 'A route with no "when" must come last: those after it can never match';
    unit.error("no-default-route", message, [...path, "routes", first]);
  }
}
