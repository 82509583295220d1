import type { MaestroError } from "../base/errors.ts";
import type { Json, Values } from "../base/json.ts";
import { applyEvent } from "../run/apply.ts";
import { JOURNAL_FORMAT, type JournalRecord } from "../run/change.ts";
import {
  type Completed,
  type Decided,
  type Exited,
  isAnswer,
  type RunEvent,
  type Trace,
} from "../run/events.ts";
import { requirePersonsWords } from "./relayed_answers.ts";
import { isRefusal, isRepeat, refusal } from "../run/address.ts";
import { planDigestText } from "../run/ledger/plans.ts";
import { divergenceGate } from "../run/ledger/divergence.ts";
import { needsDirectAnswer } from "../run/questions/decisions.ts";
import { suppliedSecrets } from "../run/masked.ts";
import { labelsIn, type Secrets, secretsIn } from "../run/redact.ts";
import { nativeDigest } from "../store/hashing.ts";
import { lostPlanError } from "./frozen_plan.ts";
import { checksOf, judge } from "../run/tasks/results.ts";
import { type Outcome, Run } from "../run/run.ts";
import { findPlace } from "../run/scope.ts";
import { identityOf } from "../run/start.ts";
import { timestamp } from "../run/state.ts";
import type { Claims } from "../store/claims.ts";
import { copyDecided } from "../store/decided_files.ts";
import { type Ledger, randomName } from "../store/ledger.ts";

/** The fields of an event that say why a record exists. Its results are in the record's change. */
const CAUSE_FIELDS = ["step", "token", "via", "option", "exitCode", "steps", "at", "lane", "slug"];

/** One hold of the lock. What is applied here is written together when it ends, or not at all. */
export class Session {
  readonly #lines: string[] = [];
  #committed = false;
  /** Set when another session is sure to follow, which can write the snapshot for both. */
  continues = false;

  constructor(public run: Run, readonly ledger: Ledger, readonly claims: Claims) {}

  /**
   * Applies an event, running the step's checks first if it is a result.
   *
   * @returns What changed, if anything did.
   * @throws {MaestroError} If the event is refused.
   */
  async apply(event: RunEvent): Promise<Outcome | undefined> {
    if (event.type === "decide" && event.step === this.run.state.local?.diverged?.step) {
      return await this.#chooseLine(event);
    }
    const isResult = event.type === "complete" || event.type === "exit";
    const worktree = isResult && this.run.entry(event.step)?.worktree;
    const tip = worktree &&
      await (await import("./isolated_steps.ts")).collectCommits(this.ledger.project, worktree);
    const complaints = isResult && !isRepeat(this.run, event) ? await this.check(event) : [];
    const checked = isAnswer(event)
      ? { ...event, said: requirePersonsWords(this, event) }
      : isResult
      ? { ...event, ...(complaints.length && { complaints }), ...(tip && { tip }) }
      : event;
    const decided = this.run.state.gates.length;
    const outcome = await this.#withFilesOf(event, () => applyEvent(this.run, checked));
    if (!outcome) return undefined;
    for (const decision of this.run.state.gates.slice(decided).filter(({ shown }) => shown)) {
      await copyDecided(this.ledger.project, this.run.state, decision);
    }

    const fields = event as unknown as Values;
    const cause: JournalRecord["event"] = { type: event.type };
    for (const key of CAUSE_FIELDS) if (fields[key] !== undefined) cause[key] = fields[key];
    if (event.type === "interview") cause.answered = Object.keys(event.responses);
    if (fields.telemetry) cause.telemetry = fields.telemetry;
    this.#record({
      event: cause,
      ...(outcome.trace.length && { trace: outcome.trace }),
      change: outcome.change,
    }, "secrets" in event ? event.secrets : undefined);
    return outcome;
  }

  /** Takes values for those that the shared ledger masks, and gives the names of the ones that were wanted. */
  supply(given: Values): string[] {
    const { secrets, used } = suppliedSecrets(this.run, given);
    if (used.length) this.#record({ event: { type: "supply", names: used }, change: {} }, secrets);
    return used;
  }

  /** Carries out a person's answer about a step that two clones moved. */
  async #chooseLine(event: Decided): Promise<Outcome> {
    const { step, option, via } = event;
    const { token, options, confirm } = divergenceGate(this.run)!;
    if ((event.token ?? token) !== token || !options.some(({ id }) => id === option)) {
      throw refusal(this.run, `Two clones have moved "${step}", and a person must choose "ours" or "theirs"`);
    }
    if (confirm && via === "lead") throw needsDirectAnswer(this.run, step);
    const said = requirePersonsWords(this, event);
    const { head } = this.run.state.local!.diverged!;
    this.commit();
    const { recover } = await import("./recovery.ts");
    const cause = { step, option, via, ...(said && { said }) };
    const { state, plan } = await recover(this.ledger, "drive", { head, option, cause });
    if (!plan) throw lostPlanError(this.ledger);
    this.run = new Run(plan, state, this.run.world);
    return { change: {}, trace: [] };
  }

  /** What a result's checks complain of. @throws {MaestroError} If the result would be refused outright. */
  async check(event: Completed | Exited): Promise<string[]> {
    if (event.complaints?.length) return event.complaints;
    if (!hasChecks(this.run, event.step)) return [];
    const checks = checksOf(this.run, await this.#withFilesOf(event, () => judge(this.run, event)));
    const { checkStep } = await import("./builtins.ts");
    return await checkStep(this.ledger.project, this.run, event.step, checks);
  }

  /**
   * Puts another run in this one's place, recording its whole state after the history so far. This is how a run
   * starts, starts over, goes back, or takes up a new plan.
   */
  async replaceRun(run: Run, event: JournalRecord["event"], trace: Trace[] = []): Promise<void> {
    const { state, plan } = run;
    const samePlan = plan === this.run.plan && this.ledger.holdsPlan;
    const planDigest = samePlan ? this.run.state.workflow.plan : await nativeDigest(planDigestText(plan));
    const { values } = this.ledger;
    if (!samePlan) values.set(planDigest, plan as unknown as Json);
    if (state.memory && !values.has(state.memory.sha256)) values.set(state.memory.sha256, run.world.memory());
    this.ledger.holdsPlan = true;

    const { seq, head, local: known } = this.run.state;
    const secrets = state.local?.secrets;
    Object.assign(state, { workflow: identityOf(plan, planDigest), seq, head });
    if (known) state.local = known;
    this.run = run;
    const { local: _, head: _head, ...whole } = run.snapshot();
    this.#record({ event, ...(trace.length && { trace }), state: whole }, secrets);
  }

  /** Whether an error is a refusal that left the run as it was, so that the session can go on. */
  survives(error: unknown): error is MaestroError {
    return isRefusal(error) && !this.run.touched;
  }

  /** Makes all that was applied durable; false when there was nothing. */
  commit(): boolean {
    if (!this.#lines.length) return this.#committed;
    this.ledger.append(this.#lines.splice(0));
    return this.#committed = true;
  }

  /** Runs `work` with the files that an event is likely to hash already hashed. */
  #withFilesOf<T>(event: RunEvent, work: () => T): Promise<T> {
    const { run } = this;
    const paths: string[] = [];
    const addressed = "step" in event && event.step ? [event.step] : [];
    for (const step of event.type === "refresh" ? run.cursors : addressed) {
      const entry = run.entry(step);
      if (entry?.shown) paths.push(...Object.keys(entry.shown));
      if (entry?.artifact && event.type === "complete") paths.push(...entry.artifact);
    }
    if (event.type === "decide") paths.push(...artifactsToRedo(run, event));
    return this.ledger.project.files.withHashes(paths, work);
  }

  /** @param known Secrets that came with the record, which nothing in it need give away. */
  #record(record: Omit<JournalRecord, "format" | "id" | "parents" | "seq" | "at">, known?: Secrets): void {
    const { state, world } = this.run;
    const note = (found: Secrets | undefined): Secrets | undefined => {
      if (found) state.local = { ...state.local, secrets: { ...state.local?.secrets, ...found } };
      return found;
    };
    const secrets = { ...note(known), ...note(secretsIn(this.run, record)) };
    // Only another run can hand masks on. In a step's own report they are text like any other.
    const handedOn = record.state !== undefined || record.event.type === "child-ended";
    const masked = handedOn && labelsIn(record as unknown as Json).length > 0;
    if (masked) state.local = { ...state.local, masked };
    const now = world.now();
    const parents = state.head ? [state.head] : [];
    state.updated_at = timestamp(now);
    this.#lines.push(
      this.ledger.format({
        format: JOURNAL_FORMAT,
        id: state.head = randomName(8),
        parents,
        seq: ++state.seq,
        at: new Date(now).toISOString(),
        ...record,
        ...(Object.keys(secrets).length && { secrets }),
        ...(masked && { masked }),
      }),
    );
  }
}

/** The artifacts of the step that a decision sends the run back to. */
function artifactsToRedo(run: Run, { step, option }: Decided): readonly string[] {
  const place = findPlace(run, step);
  const to = place?.node.type === "gate" && place.node.options.find(({ id }) => id === option)?.to;
  return to && run.entry(place.scope.prefix + to)?.artifact || [];
}

function hasChecks(run: Run, step: string): boolean {
  const node = findPlace(run, step)?.node;
  return node !== undefined && "checks" in node && node.checks !== undefined;
}
