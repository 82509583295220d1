/**
 * Running one attempt of a script or a served built-in. The run's lock is never held meanwhile.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { isOpenAttempt, isRepeat, openStep, refusal } from "../run/address.ts";
import type { Report } from "../run/events.ts";
import {
  type BuiltinCall,
  builtinCallOf,
  commandLine,
  type Launch,
  launchOf,
  scriptAction,
} from "../run/tasks/launch.ts";
import type { Run } from "../run/run.ts";
import { frontierOf } from "../run/serve.ts";
import type { State } from "../run/state.ts";
import { AttemptFiles } from "../store/attempts.ts";
import type { Project } from "../store/project.ts";
import { survivorOf } from "../host/process_tree.ts";
import type { Driver } from "./driver.ts";
import { launchScript } from "./launch_script.ts";

export interface Attempt {
  step: string;
  token: string;
}

export interface AttemptOptions {
  signal?: AbortSignal;
  /** Called once it is certain that this process runs the attempt. */
  onStart?(): void;
  /** Stores the result, for a caller that writes several at once. */
  record?(result: Report): Promise<unknown>;
}

/**
 * Runs the served argv of a step and records the result. A repeat of a recorded attempt does nothing.
 *
 * @throws {MaestroError} If the step is not due, or `argv` is not the served one.
 */
export async function execStep(
  driver: Driver,
  { step, token, argv }: { step: string; token?: string; argv: string[] },
  signal?: AbortSignal,
): Promise<void> {
  const served = await driver.transact(({ run }) => {
    if (isRepeat(run, { step, token })) return undefined;
    const { node } = openStep(run, { step, token });
    if (node.type !== "script" && node.type !== "builtin") {
      throw refusal(run, `Step "${step}" is not a script`);
    }
    if (!isDue(run, step)) throw refusal(run, `Step "${step}" is not due to run`);
    const action = scriptAction(run, step);
    if (JSON.stringify(action.argv) === JSON.stringify(argv)) return action;
    throw refusal(
      run,
      `Step "${step}" runs ${commandLine(action.argv)}, not ${commandLine(argv) || "nothing"}`,
      `Nothing was run. Use the served command:\n${action.command}`,
    );
  });
  if (served) await runAttempt(driver, served, { signal });
}

/**
 * Runs an attempt and records its result. Of callers that race, one runs it and the others wait for that.
 *
 * @returns The result; nothing if the step had moved on.
 * @throws The signal's reason, leaving the attempt open.
 */
export function runAttempt(
  driver: Driver,
  attempt: Attempt,
  options: AttemptOptions = {},
): Promise<Report | undefined> {
  const { signal, record = (result) => driver.sendIfCurrent([result]) } = options;
  const files = new AttemptFiles(driver.ledger, attempt.token);
  return new Promise((settle, reject) => {
    const stopWaiting = (): void => reject(signal!.reason);
    signal?.addEventListener("abort", stopWaiting);
    files.locked(async () => {
      signal?.removeEventListener("abort", stopWaiting);
      signal?.throwIfAborted();
      const result = await perform(driver, attempt, files, options);
      if (result) await record(result);
      return result;
    }).then(settle, reject);
  });
}

async function perform(
  driver: Driver,
  attempt: Attempt,
  files: AttemptFiles,
  { signal, onStart }: AttemptOptions,
): Promise<Report | undefined> {
  const { project } = driver;
  const work = await driver.read((run) => workOf(run, attempt));
  if (!work) return undefined;
  await refuseOrphan(project, attempt, files);
  onStart?.();
  if ("call" in work) return (await import("./builtins.ts")).runBuiltinStep(project, work.state, work.call);

  const until = Date.now() + work.timeout * 1000;
  try {
    return await launchScript(project, work, signal, {
      starting: (mark) => files.noteStart({ mark, until }),
      started: (pid) => files.notePid(pid),
    });
  } finally {
    files.dropNote();
  }
}

function workOf(
  run: Run,
  { step, token }: Attempt,
): Launch | { state: State; call: BuiltinCall } | undefined {
  if (!isOpenAttempt(run, { step, token })) return undefined;
  if (run.state.run.pause && !isDue(run, step)) return undefined;
  return run.entry(step)!.node_type === "script"
    ? launchOf(run, step)
    : { state: run.state, call: builtinCallOf(run, step) };
}

function isDue(run: Run, step: string): boolean {
  const { scripts, builtins } = frontierOf(run);
  return scripts.includes(step) || builtins.includes(step);
}

/** When Maestro is killed outright, its lock is freed but its script may live on. */
async function refuseOrphan({ root }: Project, { step }: Attempt, files: AttemptFiles): Promise<void> {
  const left = files.leftProcess();
  // Past its timeout, the number more likely belongs to some other process.
  const pid = left && Date.now() <= left.until && await survivorOf(root, left.mark, left.pid);
  if (!pid) return;
  throw new MaestroError(
    "transition",
    `Step "${step}" is still running as process ${pid}, though the Maestro that started it was killed`,
    "Let it finish or end it, then repeat the command",
  );
}
