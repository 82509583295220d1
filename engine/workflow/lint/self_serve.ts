/** What a workflow in `.workflows/`, and any that it includes, may not do. @module */
import { unreachable } from "../../base/unreachable.ts";
import { own } from "../../base/json.ts";
import { COMMAND_CHECK, isTask, type Node } from "../plan.ts";
import type { DocumentPath } from "../problem.ts";
import type { Unit } from "../compiler/unit.ts";
import { mayReadEnv } from "./names.ts";
import type { Use } from "./templates.ts";

/** `includer` is the self-serve workflow that leads to this one, when this one lives elsewhere. */
export function lintSelfServe(unit: Unit, uses: Use[], includer?: string): void {
  const subject = includer ? `A workflow included by self-serve ${includer}` : "A self-serve workflow";
  const refuse = (code: string, deed: string, path: DocumentPath, needle?: string): void =>
    unit.error(`self-serve-${code}`, `${subject} cannot ${deed}`, path, { needle });

  const lintType = (node: Node, path: DocumentPath): void => {
    switch (node.type) {
      case "script": {
        if (node.sandbox) return;
        const fix = unit.workflow.dialect === "dag"
          ? 'use a skill with no "entry_script"'
          : 'add "sandbox: true"';
        const deed = `run a program outside the sandbox: ${fix}, or have it promoted`;
        return refuse("script", deed, [...path, node.skill ? "skill" : "run"]);
      }
      case "agent": {
        if (node.execution !== "lead") return;
        const deed =
          'work in the lead\'s session, where no tool ceiling holds: remove "execution", or have it promoted';
        return refuse("lead", deed, [...path, "execution"]);
      }
      case "interview": {
        if (!node.skill && !node.discuss) return;
        const key = node.skill ? "skill" : "discuss";
        const deed =
          `instruct an interview's agents, which have no tool ceiling: remove "${key}", or have it promoted`;
        return refuse("lead", deed, [...path, key]);
      }
      case "builtin": {
        const kind = own(unit.sources.builtins, node.call)?.kind;
        if (kind !== "step" && kind !== "served") return;
        return refuse("builtin", `call "${node.call}": it may call only checks and capabilities`, [
          ...path,
          "call",
        ]);
      }
      case "gate":
      case "subworkflow":
      case "parallel":
      case "map":
      case "dag":
        return;
      default:
        unreachable(node);
    }
  };

  for (const { node, path } of unit.sites) {
    for (const [index, check] of (isTask(node) && node.checks || []).entries()) {
      if (check.call !== COMMAND_CHECK || check.with.sandbox) continue;
      const deed = 'run a check outside the sandbox: add "sandbox: true" to it, or have it promoted';
      refuse("script", deed, [...path, "checks", index, "run"]);
    }
    if ("isolate" in node && (node.type !== "script" || node.sandbox)) {
      refuse("worktree", 'make a worktree: remove "isolate", or have it promoted', [...path, "isolate"]);
    } else lintType(node, path);
  }
  for (const { placeholder, path } of uses) {
    if (!mayReadEnv(placeholder)) continue;
    refuse(
      "env",
      `use ${placeholder.source}, which can read the environment: use an input`,
      path,
      placeholder.source,
    );
  }
}
