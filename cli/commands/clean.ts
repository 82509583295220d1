import { cleanWorktrees, describeWorktree } from "../../engine/runtime/worktrees.ts";
import { counted } from "../../engine/base/text.ts";
import { cleanLogs } from "../../engine/runtime/logs.ts";
import type { Call } from "../../engine/runtime/command.ts";

export async function clean(call: Call): Promise<void> {
  const dryRun = call.has("dry-run");
  const worktrees = await cleanWorktrees(call.project, { dryRun });
  const logs = await cleanLogs(call.project, dryRun);
  if (call.has("json")) return call.print({ worktrees, logs });
  if (logs.length) {
    call.print(`${dryRun ? "Would remove" : "Removed"} the logs of ${counted(logs.length, "ended run")}`);
  }
  if (!worktrees.length) call.print("There are no worktrees.");
  for (const worktree of worktrees) {
    const [name, kept] = [describeWorktree(worktree), worktree.kept];
    call.print(kept ? `Kept ${name}: ${kept}` : `${dryRun ? "Would remove" : "Removed"} ${name}`);
  }
}
