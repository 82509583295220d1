/**
 * Copilot lets a hook's "allow" overrule `--deny-tool`, and tells hooks nothing of those rules. They are on its command line.
 *
 * @module
 */
import { toolOutput } from "../../../engine/host/environment.ts";

/** A rule about another program, such as `shell(git push)`. */
const OTHER_COMMAND = /shell\((?!maestro)\w[^)]*\)/gi;
const DENIED = /--deny-tool\b(.*?)(?= -|$)/g;

/** Whether the person may have denied a call of Maestro. Where `ps` cannot tell, they may. */
export async function mayBeDenied(root: string): Promise<boolean> {
  const listing = await toolOutput(root, "ps", ["-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "args="]);
  const processes = new Map(
    Array.from(
      listing.matchAll(/^ *(\d+) +(\d+) (.*)$/gm),
      ([, pid, parent, line]) => [Number(pid), { parent: Number(parent), line }],
    ),
  );
  if (!processes.has(Deno.pid)) return true;
  for (let pid = Deno.pid; processes.has(pid);) {
    const { parent, line } = processes.get(pid)!;
    if (deniesMaestro(line)) return true;
    processes.delete(pid);
    pid = parent;
  }
  return false;
}

export function deniesMaestro(commandLine: string): boolean {
  return commandLine.replace(OTHER_COMMAND, "").matchAll(DENIED)
    .some(([, rules]) => /\b(?:shell|maestro)\b|\*/i.test(rules));
}
