/**
 * What an edit of the workflow means for one run.
 *
 * @module
 */
import { KEY_ROLES } from "./step_keys.ts";
import { findNode, graphsIn } from "../../workflow/graph.ts";
import type { Graph, Node, Plan, StepKey } from "../../workflow/plan.ts";
import { hasChildRuns } from "../flow/lanes.ts";
import type { Run } from "../run.ts";
import { stepBefore } from "../flow/reset.ts";
import { findPlace, rootScope } from "../scope.ts";
import { isFinished } from "../state.ts";

/** A key of a frozen plan that is no longer known counts as work. */
const roleOf = (key: string): string => KEY_ROLES[key as StepKey] ?? "work";

/** What a step is asked to do, as text. */
export function workDefinition(node: Node): string {
  const work = Object.entries(node).filter(([key]) => roleOf(key) === "work").sort(([a], [b]) =>
    a < b ? -1 : 1
  );
  const options = node.type === "gate" ? node.options.map(({ id, input }) => [id, input]) : [];
  return JSON.stringify([work.filter(([key]) => key !== "options"), options]);
}

/** What an edit of the workflow means for one step of a run. */
export interface Effect {
  /** The step's path. */
  step: string;
  /** What the edit did to the step. */
  change: "added" | "removed" | "changed" | "rerouted";
  /** What follows for the run, in words. */
  effect: string;
}

/** Compares two runs of the same state under different plans. */
export function effectsOn(after: Run, before: Run, keep: boolean): Effect[] {
  const effects: Effect[] = [];
  const live = before.state.run.status === "running";
  const compare = (
    old: Graph | undefined,
    now: Graph | undefined,
    prefix: string,
    isCurrent: boolean,
  ): void => {
    for (const { id } of old?.nodes ?? []) {
      if (now && findNode(now, id)) continue;
      const step = prefix + id;
      const effect = before.cursors.has(step) || before.entry(step)?.status === "running"
        ? "it was current, so the run goes on from the step before it"
        : isFinished(before.entry(step))
        ? "its result is dropped"
        : "not reached yet";
      effects.push({ step, change: "removed", effect });
    }
    for (const node of now?.nodes ?? []) {
      const step = prefix + node.id;
      const was = old && findNode(old, node.id);
      const entry = before.entry(step);
      if (!was) {
        const effect = isCurrent ? "runs if the run comes to it" : "not reached yet";
        effects.push({ step, change: "added", effect });
        continue;
      }
      const open = before.cursors.has(step) || entry?.status === "running";
      if (workDefinition(was) !== workDefinition(node)) {
        const place = entry && findPlace(before, step);
        const later = place && stepBefore(before, place) ? "applies from its next visit" : "it is done again";
        const finished = keep || !live ? "its result stands" : later;
        effects.push({
          step,
          change: "changed",
          effect: open
            ? "it starts afresh"
            : entry?.status === "done"
            ? finished
            : isFinished(entry)
            ? `it stays ${entry!.status}`
            : "not reached yet",
        });
      } else if (settingsOf(was) !== settingsOf(node)) {
        effects.push({
          step,
          change: "rerouted",
          effect: isFinished(entry) ? "its result stands" : "applies from now on",
        });
      }
      // Child runs speak for themselves.
      if (open && entry?.branches && hasChildRuns(before, findPlace(before, step)!)) continue;
      const lanes = Object.keys(entry?.branches ?? { "*": true });
      const [inOld, inNew] = [segmentsOf(before.plan, was, lanes), segmentsOf(after.plan, node, lanes)];
      for (const segment of new Set([...inNew.keys(), ...inOld.keys()])) {
        compare(inOld.get(segment), inNew.get(segment), `${step}${segment}/`, entry !== undefined);
      }
    }
  };
  compare(rootScope(before).graph, rootScope(after).graph, "", true);
  return effects;
}

function settingsOf(node: Node): string {
  return JSON.stringify(
    Object.entries(node).filter(([key]) => ["work", "setting"].includes(roleOf(key))),
  );
}

/** A container's graphs, by what follows its path: nothing, or a lane. */
function segmentsOf(plan: Plan, node: Node, lanes: string[]): Map<string, Graph> {
  if (node.type === "parallel") return new Map(node.branches.map((branch) => [`[${branch.id}]`, branch]));
  if (node.type === "map") return new Map(lanes.map((lane) => [`[${lane}]`, node.body]));
  return new Map(graphsIn(plan, node).map((graph) => ["", graph]));
}
