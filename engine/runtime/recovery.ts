/**
 * Working a run out from its two ledgers. The working one stands, and takes up what only the shared one has.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import type { Json, Values } from "../base/json.ts";
import { truncate } from "../base/text.ts";
import { type Plan, PLAN_FORMAT } from "../workflow/plan.ts";
import { JOURNAL_FORMAT, type JournalRecord, replay } from "../run/change.ts";
import { timelineOf } from "../run/history/timeline.ts";
import { sharedPath } from "../run/ledger/files.ts";
import { type Line, mergeLines, partsOf, partsWorkedIn } from "../run/ledger/merge.ts";
import { withSources } from "../run/ledger/plans.ts";
import { ancestryOf, headsOf, historyOf, type Records, tokensSpentIn } from "../run/ledger/records.ts";
import { damagedShared, type SharedLedger, sharedPlan, tooNew } from "../run/ledger/shared.ts";
import { labelsIn, mask } from "../run/redact.ts";
import { type Divergence, type State, STATE_FORMAT } from "../run/state.ts";
import { readJournal } from "../store/journal.ts";
import { type Findings, type Ledger, randomName, type Stored } from "../store/ledger.ts";
import { mendJournal, moveOldClaims, readOrRestoreJournal } from "../store/restore_journal.ts";
import { missingRunFiles, olderRunFiles, restoreRunFiles, signatureAt } from "../store/run_files.ts";
import { readShared } from "../store/shared_files.ts";
import { worldOf } from "../store/world.ts";
import { lostPlanError } from "./frozen_plan.ts";
import { heldByGit, isTracked, writtenByGit } from "./git_copies.ts";
import type { Access } from "./load.ts";

/** A person's answer about a step that two clones moved. */
export interface MergeChoice {
  /** The last record of the other line. */
  head: string;
  option: string;
  /** How it arrived, for the record. */
  cause: Values;
}

/** @throws {MaestroError} If either ledger is damaged, or from a newer version. */
export async function recover(ledger: Ledger, access: Access, choice?: MergeChoice): Promise<Stored> {
  const { project, slug } = ledger;
  const wasAway = ledger.filesAway();
  const stillAway = Object.fromEntries(
    Object.entries(wasAway).filter(([path, left]) => left && signatureAt(ledger, path) === left),
  );
  // Taken first, so that whatever git does from here on is noticed by the next call.
  ledger.findings = { shared: "", hasFormat1: true };
  const signature = ledger.sharedSignature();
  const shared = readShared(project, slug);
  const journal = access === "look"
    ? readJournal(ledger)
    : readOrRestoreJournal(ledger, (id) => shared.records.has(id));
  const lines = new Lines(ledger, journal.records, shared);
  const { head, diverged } = await lines.join(journal.head, choice);
  const state = lines.stateAt(head);
  if (diverged) state.local = { ...state.local, diverged };
  const plan = lines.planOf(state);
  ledger.holdsPlan = plan !== undefined;
  if (access === "look") return { state, plan };

  mendJournal(ledger, journal);
  if (!journal.head) moveOldClaims(ledger);
  const history = historyOf(lines.records, head);
  const taken = ancestryOf(lines.records, head).filter(({ id }) => !journal.records.has(id));
  for (const { state } of taken) if (state) lines.planOf(state);
  if (taken.length) ledger.append(taken.map((record) => ledger.format(record)), false);
  else ledger.flushValues();

  const planHash = plan ? state.workflow.plan : "";
  const unshared = history.map(({ id }) => lines.records.get(id)!).filter(({ id, state }) =>
    !shared.records.has(id) ||
    (state && !state.parent && state.workflow.plan === planHash && !shared.values.has(planHash))
  );
  const lostToGit = unshared.some(({ id }) => journal.records.has(id));
  const missing = missingRunFiles(ledger).filter((path) => lostToGit || path in wasAway);
  const statePath = sharedPath(slug, "state");
  const ownsState = ledger.ownsState();
  const held = await heldByGit(project, ownsState ? missing : [...missing, statePath], state.created_at);
  const stateIsGits = !ownsState && (held.stashed.has(statePath) || await isTracked(project, statePath));
  // Opening a run of format 1 changes none of its files.
  const untouched = shared.hasFormat1 && access === "read" && !journal.head;
  const lost = access === "drive"
    ? missing.filter((path) => !held.stashed.has(path) && !held.committed.has(path))
    : [];
  restoreRunFiles(ledger, lost);
  const away = [
    ...missing.filter((path) => !lost.includes(path)),
    ...await writtenByGit(project, olderRunFiles(ledger, state, state.run.cursors)),
  ];
  const findings: Findings = {
    shared: signature,
    hasFormat1: shared.hasFormat1,
    behind: access === "read" && (unshared.length > 0 || missing.length > 0 || untouched),
    away: { ...stillAway, ...Object.fromEntries(away.map((path) => [path, signatureAt(ledger, path)])) },
    ...((stateIsGits || untouched) && { yields: ledger.stashSignature() }),
  };
  ledger.takeUp(findings, access === "drive" ? unshared : [], shared.values.keys());
  ledger.publish(plan, state);
  return { state, plan };
}

/** All that led to a state. On a read-only disk, some of it may be in the shared ledger alone. */
export function historyIn(ledger: Ledger, { head }: State): JournalRecord[] {
  const { records } = readJournal(ledger);
  if (records.has(head!)) return historyOf(records, head!);
  const all = new Map([...readShared(ledger.project, ledger.slug).records, ...records]);
  return historyOf(all, all.has(head!) ? head! : headsOf(all.values())[0].id);
}

/** The records of both ledgers, and the lines that they form. */
class Lines {
  readonly records: Records;
  #parents?: SharedLedger;

  constructor(readonly ledger: Ledger, working: Records, readonly shared: SharedLedger) {
    const { slug } = ledger;
    this.records = new Map(working);
    for (const [id, record] of shared.records) {
      if (working.has(id)) continue;
      this.records.set(id, labelsIn(record as unknown as Json).length ? { ...record, masked: true } : record);
    }
    const unreadable = shared.unreadable.find(({ id }) => !this.records.has(id));
    if (unreadable) {
      throw damagedShared(slug, unreadable.path, "it is garbled, or a value that it names is missing");
    }
    // Going on without the missing records would do their work again.
    const orphan = [...this.records.values()].find(({ parents }) =>
      parents.some((id) => !this.records.has(id))
    );
    if (orphan || !this.records.size) {
      const reason = orphan ? `the record before number ${orphan.seq} is missing` : "it has no records";
      throw damagedShared(slug, sharedPath(slug, "records"), reason);
    }
  }

  /** Moves on from `own` to take in every other line, but for those that a person must decide about. */
  async join(
    own: string | undefined,
    choice?: MergeChoice,
  ): Promise<{ head: string; diverged?: Divergence }> {
    const heads = headsOf(this.records.values()).map(({ id }) => id);
    let head = own ?? heads[0];
    let diverged: Divergence | undefined;
    const chosenFirst = [
      ...heads.filter((id) => id === choice?.head),
      ...heads.filter((id) => id !== choice?.head),
    ];
    for (const other of chosenFirst) {
      if (other === head) continue;
      const [mine, theirs] = [head, other].map((id) =>
        new Set(ancestryOf(this.records, id).map(({ id }) => id))
      );
      const news = ancestryOf(this.records, other, mine);
      if (theirs.has(head)) head = other;
      // Two clones that each merged the other must not go on merging their merges.
      else if (news.some(({ event }) => event.type !== "merge" || event.contested)) {
        const lines = [this.#line(head, ancestryOf(this.records, head, theirs)), this.#line(other, news)];
        const merged = await this.#merge(
          lines,
          mine.size + news.length + 1,
          other === choice?.head ? choice : undefined,
        );
        if (typeof merged === "string") head = merged;
        else diverged ??= merged;
      }
    }
    return { head, diverged };
  }

  stateAt(head: string): State {
    const { slug, folder } = this.ledger;
    let state: State;
    try {
      state = replay(historyOf(this.records, head));
      if (state.run.cursors.some((step) => !state.steps[step])) {
        throw new Error("a current step has no entry");
      }
    } catch (cause) {
      throw damagedShared(slug, folder, `its records do not add up to a run (${(cause as Error).message})`);
    }
    if (state.format > STATE_FORMAT) throw tooNew(folder, state.format);
    if (state.slug === slug) return state;
    throw new MaestroError(
      "setup",
      `${folder} holds the run "${state.slug}": its folder was copied or renamed`,
      `Give the folder its old name. To copy a run, use "maestro fork --slug ${state.slug} --as ${slug}"`,
    );
  }

  /** The plan of a state. It and the memory snapshot are brought into the working ledger. */
  planOf({ workflow: { plan: hash }, memory, parent }: State): Plan | undefined {
    const { values, project, folder } = this.ledger;
    const holder = (hash: string): SharedLedger =>
      this.shared.values.has(hash) || !parent
        ? this.shared
        : this.#parents ??= readAncestors(this.ledger, parent.slug);
    if (memory && !values.has(memory.sha256)) {
      const snapshot = holder(memory.sha256).values.get(memory.sha256);
      if (snapshot) values.set(memory.sha256, snapshot);
    }
    let plan = values.find(hash) as Plan | undefined;
    if (!plan && (plan = sharedPlan(holder(hash), hash))) {
      plan = withSources(plan, (file) => project.files.read(file, true));
      values.set(hash, plan as unknown as Json);
    }
    if (plan && plan.format > PLAN_FORMAT) throw tooNew(folder, plan.format);
    return plan;
  }

  #line(head: string, records: JournalRecord[]): Line {
    const state = this.stateAt(head);
    const plan = this.planOf(state);
    if (!plan) throw lostPlanError(this.ledger);
    return { state, plan, records, tokens: tokensSpentIn(this.records, records) };
  }

  /** Gives the id of a new record that joins the lines, or what a person must be asked first. */
  async #merge([ours, theirs]: Line[], seq: number, choice?: MergeChoice): Promise<string | Divergence> {
    const { project } = this.ledger;
    if (ours.plan.globs || theirs.plan.globs) await project.files.enableGlobs();
    const [preferred, other] = choice?.option === "theirs" ? [theirs, ours] : [ours, theirs];
    const parents = [ours.state.head!, theirs.state.head!];
    const world = worldOf(this.ledger, preferred.state, await project.config());
    const { run, trace, contested } = mergeLines(preferred, other, world);
    if (contested.length && !choice) return describeDivergence(ours, theirs, contested);
    const { local: _, head: _head, ...state } = run.state;
    const event = { type: "merge", ...(contested.length && { ...choice!.cause, contested }) };
    const id = randomName(10);
    const at = new Date(world.now()).toISOString();
    this.records.set(id, {
      format: JOURNAL_FORMAT,
      id,
      parents,
      seq,
      at,
      event,
      trace,
      state: { ...state, seq },
    });
    return id;
  }
}

/** The values in the shared ledgers of a run and of those that it is an item of. */
function readAncestors({ project }: Ledger, slug: string): SharedLedger {
  const shared = readShared(project, slug);
  const slugs = new Set([slug]);
  for (const each of slugs) {
    const { records, values } = each === slug ? shared : readShared(project, each);
    for (const [hash, value] of values) shared.values.set(hash, value);
    for (const { state } of records.values()) if (state?.parent) slugs.add(state.parent.slug);
  }
  return shared;
}

function describeDivergence(ours: Line, theirs: Line, contested: string[]): Divergence {
  const workIn = (part: string): JournalRecord[][] =>
    [[ours, theirs], [theirs, ours]].map(([line, other]) =>
      line.records.filter((record) =>
        partsWorkedIn(record, line, other).some((path) =>
          partsOf(path).includes(part) || partsOf(part).includes(path)
        )
      )
    );
  const [mine, others] = workIn(contested[0]);
  const direct = contested.some((part) =>
    workIn(part).flat().some(({ event }) => event.type === "decide" && event.via !== "lead")
  );
  const moved = new Set(others.map(({ event }) => event.step));
  const both = mine.find(({ event }) => event.step !== undefined && moved.has(event.step))?.event.step;
  const step = both ?? [...mine, ...others].find(({ event }) => event.step)?.event.step ??
    ours.state.run.cursors[0] ?? Object.keys(ours.state.steps)[0];
  const describe = (records: JournalRecord[]): string => {
    const first = records.find(({ event }) => event.step === step) ?? records[0];
    if (!first) return "it is open";
    const record = mask(ours.state.local?.secrets, first);
    const outputs = JSON.stringify(record.change?.steps?.[String(step)]?.outputs ?? {});
    const text = timelineOf([record])[0]?.text ?? record.event.type;
    const later = records.length > 1 ? `, and ${records.length - 1} more` : "";
    return `${truncate(outputs === "{}" ? text : `${text} with ${outputs}`, 240)} at ${record.at}${later}`;
  };
  return {
    head: theirs.state.head!,
    step: String(step),
    ours: describe(mine),
    theirs: describe(others),
    ...(direct && { direct }),
  };
}
