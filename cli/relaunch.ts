// The binary may touch only the folder that it starts in, so from anywhere else it starts again at the root.

/** Carries the first process's working directory to the second. */
const STARTED_IN = "MAESTRO_STARTED_IN";

/** Where the user ran Maestro, which is where relative arguments start from. Call it once. */
export function takeStartingFolder(): string {
  const relayed = Deno.env.get(STARTED_IN);
  if (relayed === undefined) return Deno.cwd();
  // A script that calls Maestro starts somewhere of its own.
  Deno.env.delete(STARTED_IN);
  return relayed;
}

/** Whether this process is barred from `root`, and so has to `relaunch` there. */
export function isOutOfReach(root: string): boolean {
  return root !== Deno.cwd() && Deno.permissions.querySync({ name: "write", path: root }).state !== "granted";
}

/** Runs this same call at `root`, on the same terminal or pipes, and gives its exit code. */
export async function relaunch(root: string, startedIn: string): Promise<number> {
  const child = new Deno.Command(ownProgram(), {
    args: Deno.args,
    cwd: root,
    env: { [STARTED_IN]: startedIn },
    stdin: "inherit",
    stdout: "inherit",
    stderr: "inherit",
  }).spawn();

  const isWindows = Deno.build.os === "windows";
  for (const signal of isWindows ? ["SIGINT"] as const : ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    // A terminal sends Ctrl-C to both processes; this one only has to outlive the other.
    const reachesBoth = signal === "SIGINT" && (isWindows || Deno.stdin.isTerminal());
    Deno.addSignalListener(signal, () => reachesBoth || child.kill(signal));
  }
  return (await child.status).code;
}

function ownProgram(): string {
  // `deno task install` may have written a script that starts Deno, in place of a binary.
  const launcher = Deno.env.get("MAESTRO_LAUNCHER");
  // Linux names the running binary even after an upgrade has replaced its file.
  return launcher ?? (Deno.build.os === "linux" ? "/proc/self/exe" : Deno.execPath());
}
