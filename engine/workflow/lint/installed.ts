/** The skills and roles that steps name are in the project. @module */
import type { Unit } from "../compiler/unit.ts";
import { describeNotInstalled, lacksRole, listRoles, skillFileOf } from "../installed.ts";
import type { DocumentPath } from "../problem.ts";
import { listSkills } from "../skills.ts";

/** The code of these warnings, which `doctor` repeats. */
export const NOT_INSTALLED = "not-installed";

export function lintInstalled(unit: Unit): void {
  const { sources } = unit;
  const isFixed = (name: string | undefined): name is string => Boolean(name) && !name!.includes("${");
  const lacking = new Map<string, boolean>();
  const lintRole = (name: string | undefined, path: DocumentPath): void => {
    if (!isFixed(name)) return;
    if (!lacking.has(name)) lacking.set(name, lacksRole(name, sources));
    if (!lacking.get(name)) return;
    unit.warn(NOT_INSTALLED, describeNotInstalled("agent", name), path, unit.meant(name, listRoles(sources)));
  };

  lintRole(unit.workflow.defaults.agent, ["defaults", "agent"]);
  for (const { node, path } of unit.sites) {
    if (node.type !== "agent" && node.type !== "interview") continue;
    if (node.type === "agent") lintRole(node.agent, [...path, "agent"]);
    else lintRole(node.discuss?.agent, [...path, "discuss", "agent"]);
    if (!isFixed(node.skill) || skillFileOf(node.skill, sources)) continue;
    const meant = unit.meant(node.skill, skillNames(unit));
    unit.warn(NOT_INSTALLED, describeNotInstalled("skill", node.skill), [...path, "skill"], meant);
  }
}

/** A generator, so that no skill is read unless a suggestion is wanted. */
export function* skillNames({ sources }: Unit): Generator<string> {
  for (const { name } of listSkills(sources)) yield name;
}
