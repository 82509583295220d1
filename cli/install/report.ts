import type { FileChange } from "./reconcile.ts";

const ORDER: FileChange["status"][] = ["added", "updated", "removed", "current", "kept", "failed"];

/**
 * Words what happened. Routine changes are counted by folder unless `everyPath` is set; whatever has a note is
 * always named.
 */
export function formatChanges(changes: FileChange[], everyPath: boolean): string[] {
  const lines: string[] = [];
  for (const status of ORDER) {
    const groups = new Map<string, FileChange[]>();
    for (const change of changes) {
      if (change.status !== status || status === "current") continue;
      const folder = /^[^/]+\/[^/]+\//.exec(change.path)?.[0];
      const key = everyPath || change.note || !folder ? change.path : folder;
      groups.set(key, [...groups.get(key) ?? [], change]);
    }
    for (const [key, [{ path, note }, ...more]] of groups) {
      const subject = more.length > 0
        ? `${key} (${more.length + 1} files)`
        : note
        ? `${path} (${note})`
        : path;
      lines.push(`  ${status.padEnd(8)}${status === "failed" ? note : subject}`);
    }
  }
  const totals = ORDER.map((status) => [changes.filter((change) => change.status === status).length, status])
    .filter(([count]) => count).map((total) => total.join(" "));
  return [...lines, totals.length > 0 ? `Files: ${totals.join(", ")}.` : "No files to change."];
}

export function hasFailed(changes: FileChange[]): boolean {
  return changes.some((change) => change.status === "failed");
}
