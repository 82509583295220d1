/**
 * Recording a worker's result at the moment that its harness allows, and telling the lead what follows.
 *
 * @module
 */
import type { Values } from "../../engine/base/json.ts";
import { truncate } from "../../engine/base/text.ts";
import type { WorkerNotes } from "../../engine/store/conversations.ts";
import type { HookResponse, ReturnedWorker, WorkerStops } from "../harnesses/events.ts";
import { telemetryOf } from "../token_use.ts";
import type { Hook } from "./firing.ts";
import { nextFor, orExplain } from "./lead.ts";
import { tokenUseIn } from "./transcript.ts";
import { attemptNamedIn, objectionTo, record } from "./workers.ts";

const MAX_SEND_BACKS = 2;

/** Notes a worker's reply. A bad result is sent back, to be repaired while it still has its context. */
export async function atWorkerStop(hook: Hook, stop: WorkerStops): Promise<HookResponse> {
  const { conversation, adapter: { records }, event: { agent = "" } } = hook;
  const { reply, model, transcript } = stop;
  const known = conversation.worker(agent) ?? await attemptNamedIn(hook, stop.prompt);
  if (!known) return undefined;
  const worker = { ...known, reply, model, transcript };
  if (records === "on-stop-if-valid") {
    return await objectionTo(hook, worker, reply) ? undefined : recordAtStop(hook, agent, worker);
  }
  conversation.saveWorker(agent, worker);

  const { sentBack = 0 } = worker;
  const objection = sentBack < MAX_SEND_BACKS && await objectionTo(hook, worker, reply);
  if (!objection) return records === "on-stop" ? recordAtStop(hook, agent, worker) : undefined;
  conversation.saveWorker(agent, { ...worker, sentBack: sentBack + 1 });
  return {
    goOn: `Maestro cannot accept this result:\n${truncate(objection, 4_000)}\n` +
      'Put it right and end with the JSON line again, or end with {"fail": "the reason"}.',
  };
}

async function recordAtStop(
  hook: Hook,
  agent: string,
  worker: WorkerNotes & { reply: string },
): Promise<undefined> {
  const { conversation } = hook;
  conversation.dropWorker(agent);
  const recorded = await record(
    hook.driver(worker.slug),
    worker,
    { reply: worker.reply },
    await costOf(hook, agent, worker),
  );
  if (recorded && conversation.lead()?.slug === worker.slug) conversation.note({ behind: true });
}

/** Records the results, then serves each run that has moved since the lead last heard. */
export async function whenWorkersReturn(hook: Hook, returned: ReturnedWorker[]): Promise<HookResponse> {
  const { conversation } = hook;
  const { slug, behind } = conversation.lead()!;
  const sentences = behind ? ["Maestro recorded the workers that have ended."] : [];
  const moved = new Set(behind ? [slug] : []);
  for (const { agent, status, prompt, ...ending } of returned) {
    const known = conversation.worker(agent);
    const worker = known ?? await attemptNamedIn(hook, prompt);
    if (!worker) continue;
    if (status === "running") {
      if (!known) conversation.saveWorker(agent, worker);
    } else if (status === "stopped") {
      // A retry would undo what the person did on purpose.
      sentences.push(
        `The worker of "${worker.step}" was stopped, and nothing was recorded. If the person wants it started ` +
          `again, run "maestro init --slug ${worker.slug}" once no other worker is running.`,
      );
    } else {
      const recorded = await orExplain(() => recordReturned(hook, worker, { agent, status, ...ending }));
      conversation.dropWorker(agent);
      if (typeof recorded === "string") sentences.push(`"${worker.step}" is not recorded. ${recorded}`);
      else if (recorded) {
        sentences.push(`Maestro recorded ${returned.length > 1 ? `"${worker.step}"` : "it"}.`);
        moved.add(worker.slug);
      }
    }
  }
  for (const slug of moved) sentences.push(await nextFor(hook, hook.driver(slug)));
  return sentences.length ? { context: sentences.join(" ") } : undefined;
}

async function recordReturned(hook: Hook, worker: WorkerNotes, returned: ReturnedWorker): Promise<boolean> {
  const { agent, status, summary, transcript, tokenUse = [] } = returned;
  const reply = status === "completed" ? worker.reply ?? returned.reply : undefined;
  const ending = reply === undefined ? { crash: `The worker ended with no reply: ${summary}` } : { reply };
  const telemetry = telemetryOf(tokenUse) ?? await costOf(hook, agent, { transcript, ...worker });
  return await record(hook.driver(worker.slug), worker, ending, telemetry);
}

/** Counted as late as can be: when a worker stops, its last request may not be in its transcript yet. */
async function costOf(
  hook: Hook,
  agent: string,
  { transcript, model }: WorkerNotes,
): Promise<Values | undefined> {
  return await tokenUseIn(hook, transcript, agent) ?? (model ? { model } : undefined);
}
