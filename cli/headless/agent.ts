/**
 * Handing agent steps to the user's own client of a harness, which signs in and checks permissions as ever.
 *
 * @module
 */
import { MaestroError } from "../../engine/base/errors.ts";
import { isValues, tryParseJson } from "../../engine/base/json.ts";
import { truncate } from "../../engine/base/text.ts";
import { trailingObject } from "../../engine/run/tasks/outputs.ts";
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import type { Project } from "../../engine/store/project.ts";
import { CLONES_VARIABLE } from "../../engine/host/checkouts/place.ts";
import { runProcess } from "../../engine/host/process.ts";
import { logOf } from "../../engine/runtime/launch_script.ts";
import type { AgentResult, RunnerOptions } from "../../engine/runtime/runner/types.ts";
import { harnessNamed } from "../harnesses/all.ts";
import type { HeadlessReply } from "../harnesses/harness.ts";
import { failureIn } from "../hooks/workers.ts";
import { telemetryOf } from "../token_use.ts";

/** @throws {MaestroError} If the client is not installed or cannot work here, before any attempt is spent on it. */
export async function headlessAgent(
  project: Project,
  harness: string,
  { extraArgs, safeVerbs }: { extraArgs: string[]; safeVerbs: string[] },
): Promise<RunnerOptions["agent"]> {
  const client = await harnessNamed(harness)!.headless!();
  const name = client.program;
  try {
    await new Deno.Command(name, { args: ["--version"] }).output();
  } catch (cause) {
    throw new MaestroError("setup", `Cannot start "${name}"`, "Install it, sign in, and put it on PATH", {
      cause,
    });
  }
  const obstacle = await client.obstacle?.(project, extraArgs);
  if (obstacle) throw obstacle;
  if (client.needsClones) Deno.env.set(CLONES_VARIABLE, "1");
  const { root } = project;
  return async (action, { slug, folder, signal }) => {
    const log = logOf(slug, action);
    const { step, token, tools, artifacts, skill } = action;
    const notes: WorkerNotes = { slug, step, token, tools, artifacts, ...(skill && { skill }) };
    // The engine keeps the step's timeout, and aborts the signal.
    const { exitCode, stdout, stderr, reason } = await runProcess({
      root,
      argv: [name, ...client.args({ action, project, folder, safeVerbs }), ...extraArgs],
      cwd: client.startsInProject ? root : folder,
      // Where the hooks are installed, they hold the session to the step's tools.
      env: { MAESTRO_WORKER: JSON.stringify(notes) },
      stdin: action.action === "run_lead" ? `${action.prompt}\n${NO_LEAD}\n` : action.prompt,
      log: `${root}/${log}`,
      signal,
    });
    const reply = client.read(
      stdout.split("\n").flatMap((line) => tryParseJson(line) ?? []).filter(isValues),
      action,
    );
    const lastWords = stderr.trim().split("\n").at(-1) || `exit code ${exitCode}`;
    const error = reply.error ?? reason ?? (exitCode ? lastWords : undefined);
    return {
      ...(error ? { fail: `${name} failed: ${truncate(error, 500)} (output in ${log})` } : resultOf(reply)),
      ...(reply.denied?.length &&
        { remark: `${name}'s permission rules denied ${[...new Set(reply.denied)].join(", ")}` }),
      telemetry: telemetryOf(reply.usage ?? []),
    };
  };
}

const NO_LEAD = "There is no lead in this session, and nobody to ask. Do not run that command: " +
  'make its JSON the last line of your reply, or {"fail": "the reason"} if you cannot do the work.';

function resultOf({ text = "" }: HeadlessReply): AgentResult {
  const outputs = trailingObject(text);
  if (!outputs) return { fail: "The reply did not end with a JSON object" };
  const fail = failureIn(outputs);
  return fail ? { fail } : { outputs };
}
