import { toolOutput, WINDOWS } from "./environment.ts";
import { sleep } from "./sleep.ts";

/** How long processes have to tidy up after SIGTERM. */
const GRACE_MS = 2000;
const POLL_MS = 20;

function signal(pid: number, name: Deno.Signal): boolean {
  try {
    Deno.kill(pid, name);
    return true;
  } catch {
    return false;
  }
}

export async function isAlive(root: string, pid: number): Promise<boolean> {
  // A running process takes no notice of SIGCONT.
  if (!WINDOWS) return signal(pid, "SIGCONT");
  const listed = await toolOutput(root, "tasklist", ["/FI", `PID eq ${pid}`, "/FO", "CSV", "/NH"]);
  return listed.includes(`"${pid}"`);
}

/** The live processes that are among `known`, in the group of `leader`, or descended from either. */
async function family(root: string, leader: number, known: number[]): Promise<number[]> {
  const columns = ["pid=", "ppid=", "pgid=", "stat="].flatMap((column) => ["-o", column]);
  const table = await toolOutput(root, "ps", ["-A", ...columns]);
  if (!table) return [...new Set([-leader, ...known])].filter((pid) => signal(pid, "SIGCONT"));
  const rows = Array.from(
    table.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]/gm),
    (row) => row.slice(1).map(Number),
  );
  const found = new Set(
    rows.filter(([pid, , group]) => group === leader || known.includes(pid)).map(([pid]) => pid),
  );
  for (const member of found) for (const [pid, parent] of rows) if (parent === member) found.add(pid);
  return [...found];
}

/** A name for an environment variable that sets one process, and all that inherit from it, apart. */
export function newMark(): string {
  return `MAESTRO_TREE_${crypto.randomUUID().replaceAll("-", "")}`;
}

/** The processes that carry a mark. Only Linux shows this, and only to a program with access to `/proc`. */
async function marked(root: string, mark: string): Promise<number[]> {
  if (Deno.build.os !== "linux") return [];
  const files = await toolOutput(root, "/bin/sh", [
    "-c",
    `command -p grep -lsF ${mark}= /proc/[0-9]*/environ`,
  ]);
  return Array.from(files.matchAll(/\d+/g), Number);
}

/** The live processes of a tree that this process started. */
export async function treeOf(root: string, leader: number, mark: string): Promise<number[]> {
  return family(root, leader, [leader, ...await marked(root, mark)]);
}

/**
 * A live process of a tree that another Maestro started. On Linux only the mark tells: in another namespace, as in
 * a container or a harness's sandbox, the leader's number is some other process's.
 */
export async function survivorOf(root: string, mark: string, leader?: number): Promise<number | undefined> {
  if (Deno.build.os === "linux" || leader === undefined) return (await marked(root, mark))[0];
  if (WINDOWS) return await isAlive(root, leader) ? leader : undefined;
  return (await family(root, leader, [leader]))[0];
}

/**
 * Ends a process and all that it started. Its group holds those whose parent has gone, the walk through
 * parents finds those that made a group of their own, and the mark those of which both are true.
 */
export async function endTree(root: string, leader: number, mark: string): Promise<void> {
  if (WINDOWS) return void await toolOutput(root, "taskkill", ["/PID", String(leader), "/T", "/F"]);
  let members = await treeOf(root, leader, mark);
  for (const pid of members) signal(pid, "SIGTERM");
  for (const deadline = Date.now() + GRACE_MS; members.length && Date.now() < deadline;) {
    await sleep(POLL_MS);
    members = await family(root, leader, members);
  }
  if (members.length) { for (const pid of [-leader, ...members]) signal(pid, "SIGKILL"); }
}
