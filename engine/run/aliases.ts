import { own } from "../base/json.ts";
import type { Place } from "./scope.ts";

/** The skill or role that a name stands for in a step, by its workflow's `aliases`. A name from an overlay stays. */
export function aliased({ node: { overlay }, scope }: Place, key: "skill" | "agent", name: string): string {
  if (overlay?.inserted || overlay?.keys?.includes(key)) return name;
  return own(scope.workflow.aliases?.[key], name) ?? name;
}
