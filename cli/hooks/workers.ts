/**
 * Which attempt a worker is busy with, and what its reply means for it.
 *
 * @module
 */
import type { Driver } from "../../engine/runtime/driver.ts";
import { isHeld, isOpenAttempt, isRefusal } from "../../engine/run/address.ts";
import type { Completed, Failed } from "../../engine/run/events.ts";
import { trailingObject } from "../../engine/run/tasks/outputs.ts";
import { agentAction } from "../../engine/run/tasks/prompt.ts";
import type { Run } from "../../engine/run/run.ts";
import { locate } from "../../engine/run/scope.ts";
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Values } from "../../engine/base/json.ts";
import { runHere } from "./lead.ts";
import type { HookResponse } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";

const PROMPT_PATH = /\.maestro[\\/]+local[\\/]+runs[\\/]+([a-z0-9._-]+)[\\/]+prompts[\\/]+(\w+)\.md/;
const POINTER = /^Read [^\n]+\.md and do it\.?$/;
const NO_RESULT = "The reply does not end with a JSON object on a line of its own";

/** The run whose prompt file the text names. */
export function slugNamedIn(text: string): string | undefined {
  return PROMPT_PATH.exec(text)?.[1];
}

export function tokenNamedIn(text = ""): string | undefined {
  return PROMPT_PATH.exec(text)?.[2];
}

/** The open attempt whose prompt file the text names. */
export function attemptNamedIn(hook: Hook, text = ""): Promise<WorkerNotes | undefined> {
  const [, slug, token] = PROMPT_PATH.exec(text) ?? [];
  return attemptOf(hook, slug, token);
}

export async function attemptOf(hook: Hook, slug: string, token: string): Promise<WorkerNotes | undefined> {
  return await runHere(hook, slug)?.read((run) => {
    const step = [...run.cursors].find((step) => isOpen(run, { step, token }));
    if (step === undefined) return undefined;
    const { tools, artifacts, skill } = agentAction(run, step);
    const selfServe = [run.plan.files[run.plan.main], locate(run, step).scope.workflow]
      .some(({ tier }) => tier === "self-serve");
    return { slug, step, token, tools, artifacts, skill: skill ?? undefined, selfServe };
  });
}

/** Lets a dispatch through only as it was served: a lead that adds words could steer a reviewer. */
export async function checkDispatch(hook: Hook, prompt: string): Promise<HookResponse> {
  const attempt = await attemptNamedIn(hook, prompt);
  const verbatim = POINTER.test(prompt.trim());
  if (attempt && verbatim) return void hook.conversation.drive(attempt.slug, { interrupted: undefined });
  if (attempt) return { deny: "Give the worker the action's prompt word for word, adding nothing." };
  const slug = verbatim && slugNamedIn(prompt);
  return slug && runHere(hook, slug)
    ? { deny: `That attempt is over. Run "maestro next --slug ${slug}".` }
    : undefined;
}

/** Why a reply would not complete its step; nothing if it would, or if the worker can no longer change that. */
export async function objectionTo(hook: Hook, worker: WorkerNotes, reply: string): Promise<string | void> {
  const driver = hook.driver(worker.slug);
  if (!await driver.read((run) => isOpen(run, worker) && !isHeld(run, worker.step))) return;
  const result = resultOf(driver, worker, reply);
  if (!result) return NO_RESULT;
  if (result.type === "fail") return;
  try {
    return (await driver.check(result)).join("\n");
  } catch (error) {
    if (isRefusal(error)) return error.message;
    if (!(error instanceof MaestroError)) throw error;
  }
}

/**
 * Records how an attempt ended. A result that is refused fails the attempt, with the reason.
 *
 * @returns False when there was nothing to record: the step has moved on, or this is a repeat.
 */
export function record(
  driver: Driver,
  worker: WorkerNotes,
  ending: { reply: string } | { crash: string },
  telemetry: Values | undefined,
): Promise<boolean> {
  return driver.transact(async (session) => {
    if (!isOpen(session.run, worker)) return false;
    const result = "crash" in ending
      ? failure(worker, ending.crash)
      : resultOf(driver, worker, ending.reply) ?? failure(worker, NO_RESULT);
    try {
      await session.apply({ ...result, telemetry });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await session.apply({ ...failure(worker, error.message), telemetry });
    }
    return true;
  });
}

function isOpen(run: Run, attempt: { step: string; token: string }): boolean {
  return isOpenAttempt(run, attempt) && run.entry(attempt.step)!.node_type === "agent";
}

function resultOf({ claims }: Driver, worker: WorkerNotes, reply: string): Completed | Failed | undefined {
  const outputs = trailingObject(reply);
  if (!outputs) return undefined;
  const reason = failureIn(outputs);
  if (reason) return failure(worker, reason);
  return {
    type: "complete",
    step: worker.step,
    token: worker.token,
    outputs: claims.withKept(worker.token, outputs),
    via: "hook",
  };
}

/** Why a worker says that it failed. A step may well declare a boolean or a count named "fail". */
export function failureIn({ fail }: Values): string | undefined {
  return typeof fail === "string" ? fail : undefined;
}

function failure({ step, token }: WorkerNotes, reason: string): Failed {
  return { type: "fail", step, token, reason, via: "hook" };
}
