// The binary may touch only the folder that it starts in, so from anywhere else it starts again at the root.
import { dirname, resolve } from "pathe";
import { unlessMissing } from "../engine/store/disk.ts";
import { exists, isDrivenIn, owningCheckout, type Project } from "../engine/store/project.ts";
import { MaestroError } from "../engine/base/errors.ts";
import { CONFIG_FILE } from "../engine/workflow/sources.ts";
import { openProject, rootAround } from "./project.ts";

const RELAY_VARIABLE = "MAESTRO_RELAY";

/** What one process tells the next, which takes its own working directory for the root. */
interface Relay {
  /** Where relative arguments start from. */
  cwd: string;
  /** The linked worktree to go back to, if the run is not driven from this checkout either. */
  worktree?: string;
  /** The project, when the process starts above it in order to reach its checkouts too. */
  root?: string;
  /** Look no further. */
  settled?: true;
}

/**
 * Opens the project of this call. Where another process had to make the call, gives its exit code instead.
 * Call it once, before anything reads stdin.
 *
 * @param named The value of `--root`.
 * @param slug The run that the call is about: empty for whichever is live, `undefined` for none.
 * @param confined Refuse a `--root` outside the project around the working directory.
 */
export async function enterProject(
  named: string | undefined,
  slug: string | undefined,
  confined = false,
): Promise<{ project: Project; cwd: string } | number> {
  const relay = takeRelay();
  if (relay?.root) Deno.chdir(relay.root);
  const here = resolve(Deno.cwd());
  const root = relay ? here : named === undefined ? rootAround(here) : resolve(here, named);
  if (confined && !relay && !`${root}/`.startsWith(`${rootAround(here)}/`)) {
    throw new MaestroError(
      "usage",
      `${named} is outside this project`,
      `Put it first: maestro --root ${named} VERB`,
    );
  }
  // From outside the project, relative arguments can only mean its files.
  const cwd = relay?.cwd ?? (`${here}/`.startsWith(`${root}/`) ? here : undefined);
  if (root !== here && isOutOfReach(root)) return await relaunch(root, { relay: { cwd: cwd ?? "." } });

  const project = openProject(root);
  const place = { project, cwd: resolve(project.root, cwd ?? ".") };
  const above = relay?.root ? undefined : await folderAboveCheckouts(project);
  if (above) return await relaunch(above, { relay: { ...relay, cwd: place.cwd, root: project.root } });
  if (slug === undefined || relay?.settled || isDrivenIn(root, slug)) return place;
  if (relay?.worktree) return await relaunch(relay.worktree, { relay: { cwd: place.cwd, settled: true } });
  const owner = owningCheckout(root);
  return owner && isOutOfReach(owner)
    ? await relaunch(owner, { relay: { cwd: place.cwd, worktree: root } })
    : place;
}

/** Where config has moved checkouts out of the binary's reach: the nearest folder that holds them and the project. */
async function folderAboveCheckouts(project: Project): Promise<string | undefined> {
  const { root } = project;
  if (!exists(`${root}/${CONFIG_FILE}`) || !project.files.read(CONFIG_FILE, true)?.includes("checkouts")) {
    return;
  }
  const { configuredFolder } = await import("../engine/host/checkouts/place.ts");
  // The verb that needs the config says what is wrong with it.
  const folder = configuredFolder({ root, config: await project.config().catch(() => ({})) });
  if (!folder || !isOutOfReach(folder)) return;
  let above = root;
  while (!`${folder}/`.startsWith(above.replace(/\/?$/, "/")) && dirname(above) !== above) {
    above = dirname(above);
  }
  return above;
}

function takeRelay(): Relay | undefined {
  const relay = Deno.env.get(RELAY_VARIABLE);
  if (relay === undefined) return undefined;
  // A script that calls Maestro starts somewhere of its own.
  Deno.env.delete(RELAY_VARIABLE);
  return JSON.parse(relay);
}

export function isOutOfReach(root: string): boolean {
  const isBarred = (path: string): boolean =>
    Deno.permissions.querySync({ name: "write", path }).state !== "granted";
  return isBarred(root) || isBarred(unlessMissing(() => Deno.realPathSync(root)) ?? root);
}

export interface Output {
  print(text: string): void;
  warn(text: string): void;
}

interface RelaunchOptions {
  /** @default this process's own */
  args?: string[];
  relay?: Relay;
  env?: Record<string, string>;
  /** Takes what it prints. Without it, the new process has this one's terminal or pipes. */
  output?: Output;
  /** What it reads, when it has an `output`. */
  stdin?: string;
}

/** Makes a call in a new process, which starts in `folder` and so may reach it. Gives its exit code. */
export async function relaunch(
  folder: string,
  { args = Deno.args, relay, env, output, stdin = "" }: RelaunchOptions,
): Promise<number> {
  const streams = output ? "piped" : "inherit";
  const command = new Deno.Command(ownProgram(), {
    args,
    cwd: folder,
    env: { ...env, ...(relay && { [RELAY_VARIABLE]: JSON.stringify(relay) }) },
    stdin: streams,
    stdout: streams,
    stderr: streams,
  });
  let child: Deno.ChildProcess;
  // Listening first: a signal just after the start would otherwise end this process and leave the other.
  if (!output) forwardSignals((signal) => child.kill(signal));
  try {
    child = command.spawn();
  } catch (cause) {
    throw new MaestroError("setup", `Cannot open the project ${folder}`, "Name a folder that exists", {
      cause,
    });
  }
  if (!output) return (await child.status).code;

  const input = child.stdin.getWriter();
  const fed = input.write(new TextEncoder().encode(stdin)).then(() => input.close());
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  if (stdout.length) output.print(new TextDecoder().decode(stdout).trimEnd());
  if (stderr.length) output.warn(new TextDecoder().decode(stderr).trimEnd());
  return code;
}

function forwardSignals(send: (signal: Deno.Signal) => void): void {
  const isWindows = Deno.build.os === "windows";
  for (const signal of isWindows ? ["SIGINT"] as const : ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    // A terminal sends Ctrl-C to both processes; this one only has to outlive the other.
    const reachesBoth = signal === "SIGINT" && (isWindows || Deno.stdin.isTerminal());
    Deno.addSignalListener(signal, () => reachesBoth || send(signal));
  }
}

function ownProgram(): string {
  // `deno task install` may have written a script that starts Deno, in place of a binary.
  const launcher = Deno.env.get("MAESTRO_LAUNCHER");
  // Linux names the running binary even after an upgrade has replaced its file.
  return launcher ?? (Deno.build.os === "linux" ? "/proc/self/exe" : Deno.execPath());
}
