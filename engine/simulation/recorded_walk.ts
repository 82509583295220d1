/**
 * Walking a real run again in memory, from its journal.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { mapStrings, own, type Values } from "../base/json.ts";
import { DEFAULTS, isTask, type Plan } from "../workflow/plan.ts";
import { toText } from "../workflow/templates/template.ts";
import { hasWildcard } from "../workflow/wildcard.ts";
import type { JournalRecord, Patch } from "../run/change.ts";
import type { InterviewResponse } from "../run/events.ts";
import { lineageOf } from "../run/history/lineage.ts";
import { findPlace, locate } from "../run/scope.ts";
import type { InterviewProgress, StepEntry } from "../run/state.ts";
import type { Files } from "../run/world.ts";
import type { Builtins } from "../run/builtins/builtin.ts";
import { isComputed } from "./builtins.ts";
import { describeSimulationEnd } from "./expectations.ts";
import { SIMULATED_ROOT } from "./memory_files.ts";
import type { Setup } from "./memory_world.ts";
import type { Reply } from "./reply.ts";
import { Simulation } from "./simulation.ts";

/** The real project that a run took place in. */
export interface RecordedProject {
  root: string;
  files: Files;
  journalOf(slug: string): Promise<JournalRecord[]>;
}

/** Routes and interviews can read JSON files, so those that are no larger than this are copied. */
const LARGEST_COPIED = 20_000;

/** A journal record, with the paths of a child run's steps made the parent's. */
interface Placed extends JournalRecord {
  prefix: string;
}

/** @throws {MaestroError} If the same replies do not take the plan the same way. */
export async function walkOfRun(
  plan: Plan,
  slug: string,
  origin: RecordedProject,
  setup: Setup,
  builtins: Builtins,
): Promise<Simulation> {
  const records = await withChildren(origin, slug, "");
  if (records[0].event.type === "import") {
    throw new MaestroError(
      "setup",
      `Cannot make a scenario of run "${slug}": its journal begins at its import`,
      `Start from "maestro test --scaffold ${plan.main}"`,
    );
  }
  const { inputs: { slug: _, ...inputs }, parent } = records[0].state!;
  const refuse = (reason: string, advice: string): never => {
    throw new MaestroError("setup", `Cannot make a scenario of run "${slug}": ${reason}`, advice);
  };
  if (parent) refuse(`it is one item of run "${parent.slug}"`, "Name that run");
  const instead = `Start from "maestro test --scaffold ${plan.main}"`;

  const portable = <T>(value: T): T =>
    mapStrings(value as Values, (text) => text.replaceAll(origin.root, SIMULATED_ROOT)) as T;
  const files: Record<string, string> = {};
  for (const path of matchedFiles(records, Simulation.start(plan, { ...setup, slug, inputs }, builtins))) {
    files[path] = /\.json$/i.test(path) ? copyOf(origin.files, path) ?? "{}\n" : "Made up.\n";
  }
  // Any other JSON file that the walk reads through joins the scenario as it is read.
  const read = (path: string): string | undefined => {
    const known = setup.backdrop?.read(path);
    const copy = known === undefined ? copyOf(origin.files, path) : undefined;
    return copy === undefined ? known : files[path] = copy;
  };
  const backdrop = setup.backdrop && { ...setup.backdrop, read };
  const walk = Simulation.start(
    plan,
    { ...setup, slug, inputs: portable(inputs), files, backdrop },
    builtins,
  );
  let status = "running";
  for (const record of withChecksFolded(records)) {
    const { prefix, event, change, state } = record;
    if (event.type === "reset") refuse('it was sent back with "reset", which a scenario cannot do', instead);
    // No reply cancels, so the scenario waits where the run stood.
    if (event.type === "cancel" && !prefix) continue;
    if (!prefix) status = state?.run.status ?? change?.run?.status ?? status;
    for (const [step, patch] of answeredIn(record)) {
      if (!walk.needOf(step)) {
        if (patch.cached) continue;
        refuse(
          `it went to "${step}", but with the same replies it now ${describeSimulationEnd(walk)}`,
          instead,
        );
      }
      await walk.give(step, portable(replyOf(walk, step, patch, record, origin.files)));
    }
  }
  if (status !== "running" && status !== walk.status) {
    refuse(`it ended as ${status}, but with the same replies it now ${describeSimulationEnd(walk)}`, instead);
  }
  return walk;
}

/** A run's records, with those of each child run just before the news of its end. */
async function withChildren(origin: RecordedProject, slug: string, prefix: string): Promise<Placed[]> {
  const records: Placed[] = [];
  const running = new Map<string, string>();
  const adopt = async (item: string): Promise<void> => {
    for (const record of running.has(item) ? await withChildren(origin, running.get(item)!, item) : []) {
      records.push(record);
    }
    running.delete(item);
  };
  for (const record of await withOrigin(origin, await origin.journalOf(slug))) {
    const { type, step, lane, slug: child } = record.event;
    const item = `${prefix}${step}[${lane}]/`;
    if (type === "child-started") running.set(item, toText(child));
    if (type === "child-ended") await adopt(item);
    records.push({ ...record, prefix });
  }
  for (const item of running.keys()) await adopt(item);
  return records;
}

/** A result and its command checks are one reply, given when the last of them is in. */
function withChecksFolded(records: Placed[]): Placed[] {
  const results = new Map<string, Placed>();
  return records.flatMap((record) => {
    const { prefix, event, change } = record;
    const step = toText(event.step);
    const patch = own(change?.steps, step);
    if (patch?.checking === 0) results.set(prefix + step, record);
    if (typeof patch?.checking === "number") return [];
    const result = patch?.checking === null && event.type === "exit" && results.get(prefix + step);
    if (!result) return record;
    const steps = { ...change!.steps, [step]: { ...patch, outputs: result.change!.steps![step]!.outputs } };
    return { ...record, event: result.event, change: { ...change, steps } };
  });
}

/** A fork's replies begin in the run that it was copied from. */
async function withOrigin(origin: RecordedProject, journal: JournalRecord[]): Promise<JournalRecord[]> {
  const lineage = lineageOf(journal);
  const { type, from, from_seq } = lineage[0].event;
  if (type !== "fork") return lineage;
  const before = (await origin.journalOf(toText(from))).slice(0, Number(from_seq));
  return [...await withOrigin(origin, before), ...lineage];
}

/** The step that a record answers, and then those that the cache answered. */
function answeredIn(
  { prefix, event, change, state, trace = [] }: Placed,
): [step: string, Patch<StepEntry>][] {
  const patches = change?.steps ?? state?.steps ?? {};
  const step = toText(event.step);
  const answers = ["complete", "exit", "fail"].includes(event.type) ||
    (["decide", "gate-input"].includes(event.type) &&
      change?.gates?.some(({ synthesized }) => synthesized !== "proof" && synthesized !== "budget")) ||
    (event.type === "interview" && trace.length > 0);
  const cached = trace.flatMap((fact) =>
    fact.kind === "finished" && own(patches, fact.step)?.cached ? fact.step : []
  );
  return [...answers ? [step] : [], ...cached].map((path) => [prefix + path, own(patches, path) ?? {}]);
}

function replyOf(
  walk: Simulation,
  step: string,
  patch: Patch<StepEntry>,
  { event, change, trace = [] }: Placed,
  files: Files,
): Reply {
  const { node } = locate(walk.run, step);
  const entry = walk.run.entry(step)!;
  const decision = change?.gates?.[0];
  if (decision && !patch.cached) {
    return { option: decision.option, ...(decision.input && { input: decision.input }) };
  }
  if (!isTask(node)) return answersOf(patch.interview ?? undefined, entry.interview);

  const [ending] = patch.cached ? [] : trace;
  const reason = ending && "reason" in ending ? ending.reason : undefined;
  if (event.type === "fail" && !patch.cached) {
    const retries = node.retries ?? (node.type === "agent" ? DEFAULTS.agentRetries : 0);
    return {
      fail: reason ?? "",
      ...(ending.kind === "finished" && entry.attempts < retries && { final: true }),
    };
  }
  if (isComputed(node)) return { real: true };
  const { log: _, ...printed } = patch.outputs ?? {};
  // Any other is one that the script printed.
  if (printed.exit_code === (patch.cached ? 0 : event.exitCode)) delete printed.exit_code;
  const outputs = node.type === "script" ? printed : patch.outputs ?? {};
  const reply: Reply = Object.keys(outputs).length ? { outputs } : {};
  if (event.exitCode && !patch.cached) return { ...reply, exit: Number(event.exitCode) };
  const copies = Object.entries(patch.proof ?? {}).flatMap(([path, hash]) => {
    const text = copyOf(files, path);
    return text !== undefined && files.hash(path) === hash ? [[path, text]] : [];
  });
  const checks = reason ?? (node.checks && "pass");
  return { ...reply, ...(copies.length && { files: Object.fromEntries(copies) }), ...(checks && { checks }) };
}

/** The recorded answers to those questions that are asked again. A queue that was not copied has others. */
function answersOf(recorded: InterviewProgress | undefined, open: InterviewProgress | undefined): Reply {
  const turns = recorded?.turns.filter(({ section, source }) =>
    source !== "accepted-proposal" && open?.questions.some(({ id }) => id === section)
  );
  const answers = (turns ?? []).map(({ section, source }): [string, InterviewResponse] => {
    const text = recorded!.answers[section];
    return [
      section,
      source === "assumption" ? { assume: true } : source === "deferred" ? { defer: text } : { answer: text },
    ];
  });
  const raise = recorded?.raised.map(({ text }) => text) ?? [];
  return { ...(answers.length && { answers: Object.fromEntries(answers) }), ...(raise.length && { raise }) };
}

function copyOf(files: Files, path: string): string | undefined {
  const text = /\.json$/i.test(path) ? files.read(path) : undefined;
  return text !== undefined && text.length <= LARGEST_COPIED ? text : undefined;
}

/** The files that the maps' globs matched. */
function matchedFiles(records: Placed[], { run }: Simulation): string[] {
  return records.flatMap(({ prefix, change, state }) =>
    Object.entries(change?.steps ?? state?.steps ?? {}).flatMap(([step, patch]) => {
      const node = patch?.items && findPlace(run, prefix + step)?.node;
      return node && node.type === "map" && typeof node.over === "string" && hasWildcard(node.over)
        ? patch.items!.map(toText)
        : [];
    })
  );
}
