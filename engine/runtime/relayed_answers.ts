/**
 * Holding a lead to what the person said. Where hooks lead its conversation, they hear the person, so an answer
 * that the lead relays needs words from after the question was served.
 *
 * @module
 */
import { isRepeat, openStep, refusal, tokenOf } from "../run/address.ts";
import type { Answered, Decided, InputGiven } from "../run/events.ts";
import { proofGate } from "../run/questions/gates.ts";
import { awaitsPerson } from "../run/state.ts";
import { leadsOf } from "../store/conversations.ts";
import type { Session } from "./session.ts";

/** A hook fires just before each call of its lead. After this long, the caller is someone else. */
const ACTIVE_MS = 10 * 60_000;

/**
 * The person's words behind an answer; nothing where no hook can have heard them.
 *
 * @throws {MaestroError} If hooks have heard none since the question was served.
 */
export function wordsBehind(
  { run, ledger, claims }: Session,
  event: Decided | InputGiven | Answered,
): string | undefined {
  if (event.via !== "lead" || isRepeat(run, event)) return undefined;
  const slugs = [run.state.slug, ...run.state.parent ? [run.state.parent.slug] : []];
  const leads = leadsOf(ledger.project, slugs).filter(({ activeAt = 0 }) =>
    Date.now() - activeAt < ACTIVE_MS
  );
  if (!leads.length) return undefined;

  const lost = proofGate(run);
  const entry = run.entry(lost?.step ?? openStep(run, event).path)!;
  // The engine has a better refusal for these.
  if (!lost && !awaitsPerson(entry)) return undefined;
  // One message may hold both a choice and its text.
  const relayedChoice = entry.pending_gate_input?.via === "lead" ? entry.reported : undefined;
  const servedAt = claims.askedAt(lost?.token ?? relayedChoice ?? tokenOf(entry)) ??
    claims.askedAt(tokenOf(entry)) ?? Infinity;
  const heard = leads.find(({ said }) => said && said.at >= servedAt);
  if (heard) return heard.said!.text;
  const slug = `--slug ${run.state.slug}`;
  throw refusal(
    run,
    `The person has not spoken since "${event.step}" was served, so nothing was recorded`,
    `Put the question that "maestro next ${slug}" gives to them, and stop until they reply. ` +
      `They can also run "maestro answer ${slug}" in a terminal`,
  );
}
