/**
 * The output of what a script leaves running, such as a server for the next step. It writes to the script's
 * pipes, and would die of SIGPIPE once nobody read them. So a shell takes the reading over, and outlives Maestro.
 *
 * @module
 */
import { toolOutput, toolPath } from "./environment.ts";
import { KEPT_LOG_BYTES, LOG_CUT_NOTICE, MAX_LOG_BYTES } from "./log_file.ts";
import { treeOf } from "./process_tree.ts";

/** A shell function that adds its input to the log `$0`, under the cap. Without a log, it still reads on. */
const KEEP = `keep() {
  trap '' XFSZ
  until (ulimit -f ${MAX_LOG_BYTES / 512}; exec cat >> "$0"); do
    [ "$(wc -c < "$0")" -ge ${MAX_LOG_BYTES} ] &&
      { echo '${LOG_CUT_NOTICE}'; tail -c ${KEPT_LOG_BYTES} "$0"; } > "$0.end" &&
      cat "$0.end" > "$0" && rm "$0.end" || exec cat
  done > /dev/null 2>&1
}`;

/** On Linux, has a shell open the pipes that a finished script's tree still holds. Maestro may then close them. */
export async function handOverOutput(root: string, log: string, leader: number, mark: string): Promise<void> {
  if (Deno.build.os !== "linux") return;
  const written = await pipesOf(root, await treeOf(root, leader, mark), "-w");
  const paths = [...await pipesOf(root, [Deno.pid], "r-")].filter(([pipe]) => written.has(pipe))
    .map(([, descriptor]) => `/proc/${Deno.pid}/fd/${descriptor}`);
  if (!paths.length) return;
  const script = `${KEEP}\nexec 3< "$1" 4< "\${2:-/dev/null}"; { cat <&3 & cat <&4; } | keep &`;
  await new Deno.Command("/bin/sh", {
    args: ["-c", script, log, ...paths],
    env: { PATH: toolPath(root) },
    stdout: "null",
    stderr: "null",
    detached: true,
  }).output();
}

/** The descriptor of each pipe that some processes hold, by the pipe's number. */
async function pipesOf(root: string, pids: number[], access: "r-" | "-w"): Promise<Map<string, string>> {
  const listing = pids.length
    ? await toolOutput(root, "ls", ["-l", ...pids.map((pid) => `/proc/${pid}/fd/`)])
    : "";
  const rows = listing.matchAll(new RegExp(`^l${access}.* (\\d+) -> '?pipe:\\[(\\d+)\\]`, "gm"));
  return new Map(Array.from(rows, ([, descriptor, pipe]) => [pipe, descriptor]));
}

/** macOS lets no process open another's pipe, so there the shell stands between from the start. */
export function behindRelay(argv: string[], log: string): string[] {
  const relay = "relay() { set -o posix; cat || keep; }";
  return ["/bin/bash", "-c", `${KEEP}\n${relay}\nexec "$@" > >(relay) 2> >(relay >&2)`, log, ...argv];
}
