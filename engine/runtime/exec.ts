/**
 * Running one attempt of a script or a served built-in. The run's lock is never held meanwhile.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { isOpenAttempt, isRepeat, openStep, refusal } from "../run/address.ts";
import type { Exited, Report } from "../run/events.ts";
import {
  type BuiltinCall,
  builtinCallOf,
  commandLine,
  escapeArgv,
  type Launch,
  launchOf,
  scriptAction,
  workAt,
} from "../run/tasks/launch.ts";
import { locate } from "../run/scope.ts";
import { isolationOf } from "../run/tasks/isolation.ts";
import type { Run } from "../run/run.ts";
import { frontierOf } from "../run/serve.ts";
import type { State } from "../run/state.ts";
import { AttemptFiles, type ProcessNote } from "../store/attempts.ts";
import type { Project } from "../store/project.ts";
import { endTree, survivorOf } from "../host/process_tree.ts";
import { sleep } from "../host/sleep.ts";
import type { Driver } from "./driver.ts";
import { launchScript, logOf } from "./launch_script.ts";

/** How long one `exec` goes on polling. Harnesses give a command ten minutes at most. */
const MAX_POLLING_MS = 480_000;
const WAKE_MS = 200;

export const RUN_OUTSIDE =
  "Ask for the same command to be run outside that sandbox. If you may not, the person can run it in a terminal";

export interface Attempt {
  step: string;
  token: string;
}

export interface AttemptOptions {
  signal?: AbortSignal;
  /** This process is inside a harness's own sandbox. */
  confined?: boolean;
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
  { step, token, argv, confined }: { step: string; token?: string; argv: string[]; confined?: boolean },
  signal?: AbortSignal,
): Promise<void> {
  const served = await driver.transact(({ run }) => {
    if (isRepeat(run, { step, token })) return undefined;
    openStep(run, { step, token });
    const { node } = workAt(run, step);
    if (node.type !== "script" && node.type !== "builtin") {
      throw refusal(run, `Step "${step}" is not a script`);
    }
    if (!isDue(run, step)) throw refusal(run, `Step "${step}" is not due to run`);
    const action = scriptAction(run, step);
    if (isSame(action.argv, argv) || isSame(escapeArgv(action.argv), argv)) {
      return { ...action, isChore: node.type === "builtin" && !node.served };
    }
    throw refusal(
      run,
      `Step "${step}" runs ${commandLine(action.argv)}, not ${commandLine(argv) || "nothing"}`,
      `Nothing was run. Use the served command:\n${action.command}`,
    );
  });
  // Any serving call may be running this built-in too, under a lock of its own.
  if (served?.isChore) {
    const { withAutomaticStepsLock: amongChores } = await import("./automatic_steps.ts");
    return void await amongChores(driver, () => runAttempt(driver, served, { signal }));
  }
  const until = Date.now() + MAX_POLLING_MS;
  for (
    let attempt: Attempt | undefined = served;
    attempt;
    attempt = await nextPoll(driver, served!, until, signal)
  ) {
    if (!await runAttempt(driver, attempt, { signal, confined })) return;
  }
}

/** Waits for a pending script's next run, which spares the lead two turns, unless the lead has other work. */
async function nextPoll(
  driver: Driver,
  { step, argv }: { step: string; argv: string[] },
  until: number,
  signal?: AbortSignal,
): Promise<Attempt | undefined> {
  for (;;) {
    const next = await driver.read((run) => {
      const { token, deadline_ms, not_before_ms = 0, checking } = run.entry(step) ?? {};
      const polls = run.cursors.has(step) && deadline_ms !== undefined && checking === undefined;
      if (!polls || run.cursors.size > 1 || run.state.run.pause || not_before_ms > until) return undefined;
      return isSame(scriptAction(run, step).argv, argv) ? { token: token!, not_before_ms } : undefined;
    });
    if (!next || next.not_before_ms <= Date.now()) return next && { step, token: next.token };
    await sleep(Math.min(WAKE_MS, next.not_before_ms - Date.now()));
    signal?.throwIfAborted();
  }
}

function isSame(argv: string[], other: string[]): boolean {
  return JSON.stringify(argv) === JSON.stringify(other);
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
      let over = false;
      try {
        if (result) await record(result);
        over = !await driver.read((run) => isOpenAttempt(run, attempt));
      } finally {
        if (over) files.remove();
        else if (result) files.holdResult(result);
      }
      return result;
    }).then(settle, reject);
  });
}

async function perform(
  driver: Driver,
  attempt: Attempt,
  files: AttemptFiles,
  { signal, confined, onStart }: AttemptOptions,
): Promise<Report | undefined> {
  const { project } = driver;
  const work = await driver.read((run) => workOf(run, attempt));
  if (!work) return undefined;
  onStart?.();
  const held = files.heldResult();
  if (held) return held;
  if ("call" in work) return (await import("./builtins.ts")).runBuiltinStep(project, work.state, work.call);

  const left = files.leftProcess();
  // A check or a poll can simply run again.
  if (left && !work.repeatable) return await lostResult(project, work, left);

  const start = (launch: Launch): Promise<Exited> => {
    const until = Date.now() + launch.timeout * 1000;
    return launchScript(project, launch, signal, {
      starting: (mark) => files.noteStart({ mark, until }),
      started: (pid) => files.notePid(pid),
    });
  };
  const isolation = await driver.read((run) => isolationOf(run, locate(run, attempt.step)));
  try {
    const result = isolation
      ? await (await import("./isolated_steps.ts")).launchIsolated(driver, work, isolation, start)
      : await start(work);
    const failed = result.type === "fail" || (result.type === "exit" && result.exitCode !== 0);
    if (confined && failed && (work.lines || isolation) && !work.repeatable) {
      throw failedInSandbox(work, result);
    }
    return result;
  } catch (error) {
    // It never started, was stopped on purpose, or does not count. Otherwise the note stays until the result is stored.
    files.dropNote();
    throw error;
  }
}

/** Sound tests fail there too, for want of a port, a cache or a checkout, and a worker would be sent to mend them. */
function failedInSandbox(launch: Launch, result: Report): MaestroError {
  const evidence = result.type === "fail" ? result.reason : `output in ${logOf(launch.slug, launch)}`;
  return new MaestroError(
    "setup",
    `Step "${launch.step}" failed inside the harness's sandbox, which may be the cause (${evidence})`,
    `Nothing was recorded. ${RUN_OUTSIDE}`,
  );
}

function workOf(
  run: Run,
  { step, token }: Attempt,
): Launch | { state: State; call: BuiltinCall } | undefined {
  if (!isOpenAttempt(run, { step, token })) return undefined;
  if (run.state.run.pause && !isDue(run, step)) return undefined;
  return workAt(run, step).node.type === "script"
    ? launchOf(run, step)
    : { state: run.state, call: builtinCallOf(run, step) };
}

function isDue(run: Run, step: string): boolean {
  const { scripts, builtins } = frontierOf(run);
  return scripts.includes(step) || builtins.includes(step);
}

/**
 * The failure of a script whose Maestro was killed outright. It may have done all of its work, so only the step's
 * own policy, or a person, may have it run again.
 *
 * @throws {MaestroError} While it is still running, and within its timeout.
 */
async function lostResult({ root }: Project, launch: Launch, left: ProcessNote): Promise<Report> {
  const { slug, step, token } = launch;
  const overdue = Date.now() > left.until;
  // Past its timeout, the number more likely belongs to some other process.
  const pid = await survivorOf(root, left.mark, overdue ? undefined : left.pid);
  if (pid && !overdue) {
    throw new MaestroError(
      "transition",
      `Step "${step}" is still running as process ${pid}, though the Maestro that started it was killed`,
      "Let it finish or end it, then repeat the command",
    );
  }
  if (pid) await endTree(root, pid, left.mark);
  const reason = "Maestro was killed while it ran, so it may have done none, some or all of its work";
  return { type: "fail", step, token, via: "engine", reason: `${reason} (output in ${logOf(slug, launch)})` };
}
