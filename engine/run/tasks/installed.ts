import { describeNotInstalled, lacksRole, skillFileOf } from "../../workflow/installed.ts";
import type { AgentNode } from "../../workflow/plan.ts";
import type { Run } from "../run.ts";
import type { Place } from "../scope.ts";
import { roleOf } from "./prompt.ts";

/** The names that have been looked for, so that a wide map looks once. */
const sought = new WeakMap<Run, Set<string>>();

/** Puts it in the log when a step is about to be served with a skill or role that the project lacks. */
export function warnIfNotInstalled(run: Run, place: Place<AgentNode>): void {
  const { files, simulated } = run.world;
  if (simulated) return;
  const seen = sought.get(run) ?? new Set();
  sought.set(run, seen);
  const wanted = [["skill", run.entry(place.path)!.skill], ["agent", roleOf(run, place)]] as const;
  for (const [kind, name] of wanted) {
    if (!name || seen.has(`${kind} ${name}`)) continue;
    seen.add(`${kind} ${name}`);
    if (kind === "skill" ? skillFileOf(name, files) : !lacksRole(name, files)) continue;
    run.tell({ kind: "warned", step: place.path, reason: describeNotInstalled(kind, name) });
  }
}
