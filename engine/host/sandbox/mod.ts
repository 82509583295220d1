/**
 * Runs a program that nobody has approved: no network, no secrets, and writes only in the workspace.
 *
 * @module
 */
import { join, normalize } from "pathe";
import { quoteAll } from "../../base/text.ts";
import { DEFAULTS } from "../../workflow/plan.ts";
import { checkoutAround } from "../../store/checkouts.ts";
import { inFolder } from "../../store/disk.ts";
import { isWithin, toolPath } from "../environment.ts";
import {
  EXIT_NOT_LAUNCHED,
  notLaunched,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
} from "../process.ts";
import { withCleanupOnInterrupt } from "../interrupt.ts";
import { bubblewrapOptions } from "./bubblewrap.ts";
import type { Confinement } from "./confinement.ts";
import { type Exclusive, guarded, SANDBOX_FOLDER } from "./guard.ts";
import { seatbeltProfile } from "./seatbelt.ts";
import { surveyWithin } from "./survey.ts";

const PATH = "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin";
/** Allowed for the walks of the project, on top of a step's timeout. */
const SWEEP_SECONDS = 120;
const NEVER_BARE = "A sandboxed step never runs without a sandbox";

/** Like `runProcess`, except that `env` is all that the program inherits. Refuses where there is no sandbox. */
export async function runSandboxed(request: ProcessRequest, exclusive: Exclusive): Promise<ProcessResult> {
  if (!request.signal) {
    return await withCleanupOnInterrupt((signal) => runSandboxed({ ...request, signal }, exclusive));
  }
  const refuse = (reason: string): ProcessResult => notLaunched(request, reason);
  const root = Deno.realPathSync(request.root);
  const workspaceOf = (path: string): string | undefined => {
    const around = checkoutAround(path);
    return around?.root === root ? around.checkout : isWithin(root, path) ? root : undefined;
  };
  const cwd = workspaceOf(request.cwd) ? Deno.realPathSync(request.cwd) : request.cwd;
  const home = Deno.env.get("HOME")?.replace(/(.)\/+$/, "$1");
  const workspace = workspaceOf(cwd);
  if (!workspace) return refuse("A sandboxed step cannot start outside the project");
  if (home && isWithin(root, normalize(home))) {
    return refuse(
      "The project holds your home directory, which a sandboxed step must not see; move it to a folder of its own",
    );
  }
  const confinement = { root, workspace, cwd, home };
  if (Deno.build.os === "linux") return await underBubblewrap(request, confinement, exclusive);
  if (Deno.build.os === "darwin") return await underSeatbelt(request, confinement);
  return refuse(`${NEVER_BARE}, and there is none for ${Deno.build.os}; use Linux, WSL or macOS`);
}

/** The step's variables are set inside, where `PATH` or `LD_PRELOAD` cannot affect the sandbox's own program. */
function innerCommand({ argv, env }: ProcessRequest, scratch: string): string[] {
  const variables = Object.entries({ PATH, HOME: scratch, TMPDIR: scratch, LANG: "C.UTF-8", ...env });
  // `env` would take a program with `=` in its name for one more variable.
  const command = argv[0].includes("=") ? ["/bin/sh", "-c", 'exec "$@"', "sh", ...argv] : argv;
  return ["/usr/bin/env", "-i", "--", ...variables.map(([name, value]) => `${name}=${value}`), ...command];
}

async function underBubblewrap(
  request: ProcessRequest,
  confinement: Confinement,
  exclusive: Exclusive,
): Promise<ProcessResult> {
  const blank = join(confinement.root, SANDBOX_FOLDER, "blank");
  inFolder(blank, () => Deno.writeTextFileSync(blank, "", { append: true }));
  const until = Date.now() + ((request.timeout ?? DEFAULTS.scriptTimeout) + SWEEP_SECONDS) * 1000;
  const { result, blocked } = await guarded({ ...confinement, exclusive, until }, (found) =>
    runProcess({
      ...request,
      argv: [
        "bwrap",
        ...bubblewrapOptions(confinement, found, blank),
        "--",
        ...innerCommand(request, "/tmp"),
      ],
      cwd: confinement.root,
      env: { PATH: toolPath(confinement.root) || "/usr/bin" },
      clearEnv: true,
    }));
  if (blocked.length) {
    const reason = `A sandboxed step may not write ${quoteAll(blocked)}, which changed while it ran. ` +
      "Maestro has touched nothing. If that was not you, remove it before git or an agent reads it";
    return { ...result, exitCode: result.exitCode || 1, reason };
  }
  if (result.exitCode === EXIT_NOT_LAUNCHED && result.reason && !result.reason.includes("nul byte")) {
    return { ...result, reason: `${result.reason}. ${NEVER_BARE}; install bubblewrap` };
  }
  if (result.exitCode === 1 && result.stderr.startsWith("bwrap: ")) {
    const reason = `${result.stderr.trim()}. ${NEVER_BARE}; check that this system allows user namespaces`;
    return { ...result, exitCode: EXIT_NOT_LAUNCHED, reason };
  }
  return result;
}

async function underSeatbelt(request: ProcessRequest, confinement: Confinement): Promise<ProcessResult> {
  const scratch = join(confinement.root, SANDBOX_FOLDER, crypto.randomUUID());
  Deno.mkdirSync(scratch, { recursive: true });
  try {
    const { hidden } = surveyWithin(confinement.root, confinement.workspace);
    const profile = seatbeltProfile(confinement, scratch, hidden);
    const argv = ["/usr/bin/sandbox-exec", "-p", profile, ...innerCommand(request, scratch)];
    return await runProcess({ ...request, argv, env: {}, clearEnv: true });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
