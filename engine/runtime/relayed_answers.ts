/**
 * Holding a lead to what the person said. Where hooks lead its conversation, they hear the person, so an answer
 * that the lead relays needs words from after the question was served.
 *
 * @module
 */
import type { AskAction } from "../run/actions.ts";
import { isRepeat, openStep, refusal, tokenOf } from "../run/address.ts";
import type { Answered, Decided, InputGiven } from "../run/events.ts";
import { holdingGate } from "../run/questions/gates.ts";
import type { Run } from "../run/run.ts";
import { awaitsPerson } from "../run/state.ts";
import { type LeadNotes, leadsOf } from "../store/conversations.ts";
import type { Session } from "./session.ts";

/** A hook fires just before each call of its lead. After this long, the caller is someone else. */
const ACTIVE_MS = 10 * 60_000;

/** Notes that the lead has been given a question to put. */
export function noteServed({ run, claims }: Session, { step, token }: AskAction): void {
  claims.ask(token, run.world.now());
  if (run.entry(step)!.shown) claims.ask(visitOf(run, step), run.world.now());
}

/** Where no hook has seen a lead, none will take the answer, so the harness's dialog would ask in vain. */
export function hintWithoutHooks(session: Session): string | undefined {
  if (hookedLeads(session).length) return undefined;
  const slug = `--slug ${session.run.state.slug}`;
  return `No hook can take this answer, so do not ask. Tell the person to run "maestro answer ${slug}" in a ` +
    `terminal, and in the same message run "maestro wait ${slug} --brief"`;
}

function hookedLeads({ run: { state }, ledger }: Session): LeadNotes[] {
  return leadsOf(ledger.project, [state.slug, ...state.parent ? [state.parent.slug] : []]);
}

function visitOf(run: Run, step: string): string {
  return `${step} ${run.entry(step)!.started_at_ms}`;
}

/** The page, or a hook, may have renewed a gate whose files changed, and an answer with no token would not show it. */
function refuseIfRenewed({ run, claims }: Session, { step, token }: Decided): void {
  const entry = run.cursors.has(step) ? run.entry(step) : undefined;
  if (token !== undefined || !entry?.shown || entry.pending_gate_input) return;
  if (claims.askedAt(visitOf(run, step)) === undefined || claims.askedAt(tokenOf(entry)) !== undefined) {
    return;
  }
  throw refusal(
    run,
    `Its files changed after "${step}" was asked, so the answer was not recorded`,
    `Run "maestro next --slug ${run.state.slug}" and ask again`,
  );
}

/**
 * The person's words behind an answer; nothing where no hook can have heard them.
 *
 * @throws {MaestroError} If hooks have heard none since the question was served, or it has been renewed.
 */
export function requirePersonsWords(
  session: Session,
  event: Decided | InputGiven | Answered,
): string | undefined {
  const { run, claims } = session;
  if (event.via !== "lead" || isRepeat(run, event)) return undefined;
  // Going back decides nothing.
  if (event.type === "gate-input" && event.back) return undefined;
  if (event.type === "decide") refuseIfRenewed(session, event);
  const leads = hookedLeads(session).filter(({ activeAt = 0 }) => Date.now() - activeAt < ACTIVE_MS);
  if (!leads.length) return undefined;

  const lost = holdingGate(run);
  const entry = run.entry(lost?.step ?? openStep(run, event).path)!;
  // The engine has a better refusal for these.
  if (!lost && !awaitsPerson(entry)) return undefined;
  // One message may hold both a choice and its text.
  const relayedChoice = !lost && entry.pending_gate_input?.via === "lead" ? entry.reported : undefined;
  const servedAt = claims.askedAt(lost?.token ?? relayedChoice ?? tokenOf(entry)) ??
    claims.askedAt(lost?.token ?? tokenOf(entry)) ?? Infinity;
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
