import { describeError } from "../base/errors.ts";
import { decodeText } from "../base/text.ts";
import type { StdoutFlaw } from "../run/events.ts";
import { setDeadline } from "../store/deadline.ts";
import { writeError } from "../store/disk.ts";
import { behindRelay, handOverOutput } from "./background_output.ts";
import { withGitShell } from "./git_shell.ts";
import { LogFile } from "./log_file.ts";
import { endTree, newMark } from "./process_tree.ts";
import { sleep } from "./sleep.ts";
import { Tail } from "./tail.ts";

export const EXIT_TIMED_OUT = 124;
export const EXIT_NOT_LAUNCHED = 127;
export const EXIT_INTERRUPTED = 130;

/** The end of stdout that is kept in memory, where a step's outputs are. The largest outputs fit. */
const STDOUT_BYTES = 16 * 1024 * 1024;
const STDERR_BYTES = 2048;

export interface ProcessRequest {
  /** The absolute path of the project. */
  root: string;
  argv: string[];
  /** Absolute, like `log`. */
  cwd: string;
  log: string;
  env?: Record<string, string>;
  /** Makes `env` the whole environment. */
  clearEnv?: boolean;
  stdin?: string;
  /** Seconds. */
  timeout?: number;
  /** When the timeout began, if before this program. */
  since?: number;
  /** Shared by programs that end together. */
  mark?: string;
  /** What cannot be started is tried in `sh`, which has commands of its own and runs more kinds of file. */
  orInShell?: boolean;
  signal?: AbortSignal;
  watcher?: SpawnWatcher;
}

/** Is told how to find a process again. */
export interface SpawnWatcher {
  /** By throwing, keeps it from starting. */
  starting(mark: string): void;
  started(pid: number): void;
}

export interface ProcessResult {
  exitCode: number;
  /** The end of each stream. */
  stdout: string;
  stderr: string;
  stdoutFlaw?: StdoutFlaw;
  /** Set when the process did not start, or did not end by itself. */
  reason?: string;
}

/**
 * Runs a program, with its output going to the log. A timeout or an abort ends its whole process tree.
 *
 * @throws The signal's reason, once an aborted process has gone.
 */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  request.signal?.throwIfAborted();
  const log = new LogFile(request.log);
  try {
    const { mark = newMark(), argv } = request;
    request.watcher?.starting(mark);
    const marked = { ...request, env: { ...request.env, [mark]: "1" } };
    let child = spawn(marked);
    if (typeof child === "string" && (argv[0] === "sh" || request.orInShell)) {
      child = await spawnInShell(marked) ?? child;
    }
    if (typeof child === "string") return notLaunched(request, child);
    return await supervise(child, request, log, mark);
  } finally {
    log.close();
  }
}

async function spawnInShell(request: ProcessRequest): Promise<Deno.ChildProcess | undefined> {
  const argv = request.argv[0] === "sh" ? request.argv : ["sh", "-c", '"$@"', "sh", ...request.argv];
  let child = spawn({ ...request, argv });
  if (typeof child === "string") child = spawn(await withGitShell({ ...request, argv }));
  return typeof child === "string" ? undefined : child;
}

export function appendToLog(path: string, line: string): void {
  const log = new LogFile(path);
  log.write(new TextEncoder().encode(`${line}\n`));
  log.close();
}

/** The result, and the log, of a program that never started. */
export function notLaunched(request: Pick<ProcessRequest, "log">, reason: string): ProcessResult {
  appendToLog(request.log, reason);
  return { exitCode: EXIT_NOT_LAUNCHED, stdout: "", stderr: "", reason };
}

/** Gives the process, or why there is none. */
function spawn({ argv, cwd, env, clearEnv, stdin, log }: ProcessRequest): Deno.ChildProcess | string {
  const [program, ...args] = Deno.build.os === "darwin" ? behindRelay(argv, log) : argv;
  try {
    return new Deno.Command(program, {
      args,
      cwd,
      env,
      clearEnv,
      stdin: stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
      // A process group of its own, so that it can be ended as a whole.
      detached: Deno.build.os !== "windows",
    }).spawn();
  } catch (error) {
    return `Cannot start "${argv[0]}": ${whyNotStarted(argv[0], error)}`;
  }
}

function whyNotStarted(program: string, error: unknown): string {
  if (error instanceof Deno.errors.NotFound) {
    return `no such program${/^[\w.-]+ /.test(program) ? '. Make each word an item of "run"' : ""}`;
  }
  // The runtime's own words repeat absolute paths, which must stay out of the ledger.
  const why = describeError(error).replace(/^Failed to spawn '.*': | \(os error \d+\)/g, "");
  return why === "Permission denied" ? 'it is not executable. Run "chmod +x" on it' : why;
}

async function supervise(
  child: Deno.ChildProcess,
  { root, stdin, timeout, since, signal, watcher }: ProcessRequest,
  log: LogFile,
  mark: string,
): Promise<ProcessResult> {
  let ending: Promise<void> | undefined;
  let reason: string | undefined;
  let timedOut = false;
  const end = (): void => void (ending ??= endTree(root, child.pid, mark));
  const spent = since ? Date.now() - since : 0;
  const cancelTimeout = timeout === undefined ? undefined : setDeadline(timeout * 1000 - spent, () => {
    timedOut = true;
    end();
  });
  signal?.addEventListener("abort", end);
  watcher?.started(child.pid);

  const record = (chunk: Uint8Array): void => {
    try {
      log.write(chunk);
    } catch (error) {
      reason = `${writeError("the log", error).message}. Free some space, then retry`;
      end();
    }
  };
  const streams = [
    new Tail(child.stdout, STDOUT_BYTES, record),
    new Tail(child.stderr, STDERR_BYTES, record),
  ];
  // A program need not read its input.
  if (stdin !== undefined) new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});

  const status = await child.status;
  cancelTimeout?.();
  // Ctrl-C can reach the child a moment before it reaches us.
  if (signal && status.code === EXIT_INTERRUPTED) await sleep(50);
  await ending;
  signal?.removeEventListener("abort", end);
  const ended = await Promise.all(streams.map((stream) => stream.ends()));
  if (ended.includes(false)) await handOverOutput(root, log.path, child.pid, mark);
  await Promise.all(streams.map((stream) => stream.close()));
  if (ending) signal?.throwIfAborted();

  const output = outputOf(streams[0], streams[1]);
  if (timedOut) return { exitCode: EXIT_TIMED_OUT, ...output, reason: `Timed out after ${timeout} s` };
  if (reason) return { exitCode: status.code || 1, ...output, reason };
  return {
    exitCode: status.code,
    ...output,
    reason: status.signal ? `Ended by ${status.signal}` : undefined,
  };
}

/** A program may print any bytes. Whether a flaw matters depends on what the step takes from them. */
function outputOf(stdout: Tail, stderr: Tail): Pick<ProcessResult, "stdout" | "stderr" | "stdoutFlaw"> {
  const roughly = ({ bytes }: Tail): string => new TextDecoder().decode(bytes);
  const exact = stdout.isCut ? undefined : decodeText(stdout.bytes);
  return {
    stdout: exact ?? roughly(stdout),
    stderr: roughly(stderr),
    ...(exact === undefined && { stdoutFlaw: stdout.isCut ? "cut" : "garbled" }),
  };
}
