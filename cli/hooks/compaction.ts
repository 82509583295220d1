/**
 * Reminding a lead of its run once its conversation has been summarised.
 *
 * @module
 */
import type { LeadNotes } from "../../engine/store/conversations.ts";
import type { HookResponse } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";
import { runHere } from "./lead.ts";

export async function afterCompaction(hook: Hook): Promise<HookResponse> {
  const { adapter, conversation } = hook;
  if (adapter.compaction) return void conversation.note({ compacted: true });
  const context = await reminderFor(hook, conversation.lead());
  return context ? { context } : undefined;
}

/** Where the lead cannot be told at the compaction, the reminder goes with the next event that can carry it. */
export async function withReminder(hook: Hook, respond: () => Promise<HookResponse>): Promise<HookResponse> {
  const { adapter: { compaction }, conversation, event } = hook;
  // Read first, since a message from the person marks the lead as interrupted.
  const lead = compaction && !event.agent ? conversation.lead() : undefined;
  const response = await respond();
  if (!lead || !(lead.compacted || compaction === "unannounced")) return response;
  const canCarry = response
    ? "context" in response
    : event.type === "person-speaks" || (lead.compacted && event.type === "before-tool");
  if (!canCarry) return response;
  conversation.note({ compacted: undefined });
  const reminder = await reminderFor(hook, lead);
  if (!reminder) return response;
  return { context: response && "context" in response ? `${response.context}\n${reminder}` : reminder };
}

async function reminderFor(hook: Hook, lead: LeadNotes | undefined): Promise<string | undefined> {
  if (!lead || lead.interrupted) return undefined;
  if (await runHere(hook, lead.slug)?.read(({ state }) => state.run.status !== "running")) return undefined;
  const peek = `maestro next --slug ${lead.slug} --peek`;
  return `You are leading a Maestro run, by the skill "maestro". "${peek}" shows where it stands.`;
}
