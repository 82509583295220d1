import { cleanWorktrees, nameOf } from "../../engine/runtime/worktrees.ts";
import type { Call } from "../../engine/runtime/command.ts";

export async function clean(call: Call): Promise<void> {
  const dryRun = call.has("dry-run");
  const worktrees = await cleanWorktrees(call.project, { dryRun });
  if (call.has("json")) return call.print({ worktrees });
  if (!worktrees.length) call.print("There are no worktrees.");
  for (const worktree of worktrees) {
    const [name, kept] = [nameOf(worktree), worktree.kept];
    call.print(kept ? `Kept ${name}: ${kept}` : `${dryRun ? "Would remove" : "Removed"} ${name}`);
  }
}
