import { isWrittenMap, type WrittenMap } from "./origins.ts";

/** The keys that share a step's checkout. Without them, a check added beside it would judge code that it never touched. */
export function checkoutOf(step: WrittenMap | undefined): WrittenMap | undefined {
  const inputs = step?.inputs;
  if (step?.isolate !== "worktree" || !isWrittenMap(inputs) || !inputs.branch) return undefined;
  const shared = Object.entries(inputs).filter(([name]) => ["repo_path", "branch", "base"].includes(name));
  return { isolate: "worktree", inputs: Object.fromEntries(shared) };
}
