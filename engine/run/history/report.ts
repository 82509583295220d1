/**
 * Where a run's time and tokens went.
 *
 * @module
 */
import { isValues, type Values } from "../../base/json.ts";
import type { Workflow } from "../../workflow/plan.ts";
import { tokensIn } from "../tasks/telemetry.ts";
import type { JournalRecord } from "../change.ts";
import type { State } from "../state.ts";

/** The sums for one step. */
export interface StepTotals {
  /** The items of a map count together, as `step[*]/inner`. */
  step: string;
  /** Its node type. */
  type: string;
  /** How often it was entered. */
  visits: number;
  /** Visits after the first. */
  loops: number;
  /** How many attempts were repeats. */
  retries: number;
  /** How many attempts failed. */
  failures: number;
  /** The time spent. */
  ms: number;
  /** The tokens spent. */
  tokens: number;
}

/** Where a run's time and tokens went. */
export interface RunReport {
  /** The run's name. */
  slug: string;
  /** The workflow that it runs. */
  workflow: string;
  /** Whether it has ended, and how. */
  status: State["run"]["status"];
  /** From its start to its end, or to now. */
  elapsed_ms: number;
  /** Time during which at least one question was open. */
  waiting_ms: number;
  /** How many attempts were repeats. */
  retries: number;
  /** How often a step was entered again. */
  loops: number;
  /** The workflow's phases if it has any, else its top-level steps. */
  stages: { stage: string; ms: number }[];
  /** The sums for each step. */
  steps: StepTotals[];
  /** Only what a harness reported. */
  models: {
    model: string;
    attempts: number;
    input_tokens: number;
    output_tokens: number;
    total_tokens: number;
  }[];
  /** Every decision, oldest first. */
  decisions: State["gates"];
}

/** What a report may use besides the run's own records. */
export interface ReportOptions {
  /** The main workflow, for its phases. */
  workflow?: Workflow;
  /** The child runs whose work is to count too, by slug. */
  children?: ReadonlyMap<string, { journal: readonly JournalRecord[]; state: State }>;
}

type Span = [from: number, to: number];

/** Totals since the run last started over. Work that was rewound still took its time, so it counts. */
export function reportOf(
  journal: readonly JournalRecord[],
  state: State,
  now: number,
  { workflow, children }: ReportOptions = {},
): RunReport {
  const { waits, ...report } = tally(journal, state, now);
  const adopt = (records: readonly JournalRecord[], above: string): void => {
    for (const { slug, item } of childRunsIn(records)) {
      const child = children?.get(slug);
      if (!child) continue;
      const { steps, models, decisions, waits: theirs } = tally(child.journal, child.state, now);
      const prefix = above + item;
      for (const row of steps) addRow(report.steps, { ...row, step: anyItem(prefix + row.step) }, "step");
      for (const row of models) addRow(report.models, row, "model");
      report.decisions.push(...decisions.map((one) => ({ ...one, step: prefix + one.step })));
      waits.push(...theirs);
      adopt(child.journal, prefix);
    }
  };
  adopt(journal, "");

  const stages = new Map<string, number>();
  const phases = new Map(workflow?.nodes.map(({ id, phase }) => [id, phase]));
  for (const { step, type, ms } of report.steps.filter(({ step }) => !step.includes("/"))) {
    const stage = workflow?.phases?.find(({ id }) => id === phases.get(step))?.title ?? step;
    // Bookkeeping between phases is no stage.
    if (type === "builtin" && workflow?.phases?.length && !phases.get(step)) continue;
    stages.set(stage, (stages.get(stage) ?? 0) + ms);
  }
  const sum = (field: "retries" | "loops"): number => report.steps.reduce((all, row) => all + row[field], 0);
  return {
    ...report,
    waiting_ms: lengthOf(waits),
    retries: sum("retries"),
    loops: sum("loops"),
    stages: [...stages].map(([stage, ms]) => ({ stage, ms })),
  };
}

/** The child runs that a run has had since it last started over, each with the path of its item. */
export function childRunsIn(journal: readonly JournalRecord[]): { slug: string; item: string }[] {
  const started = sinceStart(journal).filter(({ event }) => event.type === "child-started");
  const items = new Map(started.map(({ event }) => [String(event.slug), `${event.step}[${event.lane}]/`]));
  return [...items].map(([slug, item]) => ({ slug, item }));
}

function sinceStart(journal: readonly JournalRecord[]): JournalRecord[] {
  return journal.slice(journal.findLastIndex(({ event }) => ["init", "fork", "import"].includes(event.type)));
}

function anyItem(path: string): string {
  return path.replace(/\[\d+\]/g, "[*]");
}

/** Adds a row's figures to those of the row with the same `key`, or else appends it. */
function addRow<Row extends object>(rows: Row[], row: Row, key: keyof Row): void {
  const known = rows.find((other) => other[key] === row[key]) as Record<string, number> | undefined;
  if (!known) return void rows.push(row);
  for (const [field, value] of Object.entries(row)) if (typeof value === "number") known[field] += value;
}

/** Time that spans share counts once. */
function lengthOf(spans: Span[]): number {
  let [total, reached] = [0, -Infinity];
  for (const [from, to] of spans.toSorted(([a], [b]) => a - b)) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return total;
}

/** What one run's own journal adds up to. */
function tally(
  journal: readonly JournalRecord[],
  state: State,
  now: number,
): Omit<RunReport, "waiting_ms" | "retries" | "loops" | "stages"> & { waits: Span[] } {
  const records = sinceStart(journal);
  const steps = new Map<string, StepTotals>();
  const models = new Map<string, RunReport["models"][number]>();
  const known = new Map<string, { type?: string; model?: string }>();
  const openSince = new Map<string, number>();
  const questions = new Set<string>();
  const waits: Span[] = [];
  let previous = Date.parse(records[0].at);
  const start = previous;

  const totals = (path: string): StepTotals => {
    const step = anyItem(path);
    if (!steps.has(step)) {
      steps.set(step, { step, type: "", visits: 0, loops: 0, retries: 0, failures: 0, ms: 0, tokens: 0 });
    }
    return Object.assign(steps.get(step)!, { type: known.get(path)?.type ?? "" });
  };
  const close = (path: string, time: number): void => {
    totals(path).ms += time - (openSince.get(path) ?? time);
    openSince.delete(path);
    questions.delete(path);
  };
  const open = (path: string, time: number): void => {
    if (!openSince.has(path)) openSince.set(path, time);
    if (["gate", "interview"].includes(totals(path).type)) questions.add(path);
  };

  for (const { at, event, trace = [], change, state: whole } of records) {
    const time = Date.parse(at);
    if (questions.size) waits.push([previous, time]);
    previous = time;
    for (const [path, entry] of Object.entries(whole?.steps ?? change?.steps ?? {})) {
      const before = known.get(path);
      known.set(path, { type: entry?.node_type ?? before?.type, model: entry?.model ?? before?.model });
    }
    if (whole) {
      for (const path of [...openSince.keys(), ...questions]) close(path, time);
      const running = Object.keys(whole.steps).filter((path) => whole.steps[path].status === "running");
      for (const path of [...running, ...whole.run.cursors]) open(path, time);
      for (const path of whole.run.cursors) if (whole.steps[path].pending_ask) questions.add(path);
    }
    for (const { step, synthesized } of change?.gates ?? []) if (synthesized) questions.delete(step);
    if (isValues(event.telemetry)) {
      const step = String(event.step);
      const uses = [event.telemetry.models].flat().filter(isValues);
      for (const use of uses.length ? uses : [event.telemetry]) {
        totals(step).tokens += countTokens(models, use, known.get(step)?.model);
      }
    }
    for (const fact of trace) {
      if (fact.kind === "entered") {
        totals(fact.step).visits++;
        totals(fact.step).loops += Number(fact.visit > 1);
      }
      if (fact.kind === "retried") totals(fact.step).retries++;
      if (fact.kind === "entered" || fact.kind === "retried") open(fact.step, time);
      if (fact.kind === "finished" || fact.kind === "cancelled") close(fact.step, time);
      if (fact.kind === "finished" && fact.status === "failed") totals(fact.step).failures++;
      if (fact.kind === "asked") questions.add(fact.step);
    }
  }

  const { status } = state.run;
  const ended = records.findLast(({ trace }) => trace?.some(({ kind }) => kind === "ended"));
  const end = status === "running" ? now : ended ? Date.parse(ended.at) : previous;
  if (status === "running" && questions.size) waits.push([previous, end]);
  for (const path of [...openSince.keys()]) close(path, end);
  return {
    slug: state.slug,
    workflow: state.workflow.file,
    status,
    elapsed_ms: end - start,
    waits,
    steps: [...steps.values()],
    models: [...models.values()],
    decisions: [...state.gates],
  };
}

function countTokens(
  models: Map<string, RunReport["models"][number]>,
  telemetry: Values,
  asked = "unknown",
): number {
  const model = typeof telemetry.model === "string" ? telemetry.model : asked;
  const [input, output] = [Number(telemetry.input_tokens) || 0, Number(telemetry.output_tokens) || 0];
  const total = tokensIn(telemetry);
  if (!total) return 0;
  const row = models.get(model) ?? { model, attempts: 0, input_tokens: 0, output_tokens: 0, total_tokens: 0 };
  models.set(model, {
    model,
    attempts: row.attempts + 1,
    input_tokens: row.input_tokens + input,
    output_tokens: row.output_tokens + output,
    total_tokens: row.total_tokens + total,
  });
  return total;
}

export interface Trouble extends StepTotals {
  workflow: string;
  /** How many runs reached the step. */
  runs: number;
}

/** The steps that loop and fail, over many runs, worst first. */
export function troubleAcross(reports: RunReport[]): Trouble[] {
  const merged = new Map<string, Trouble>();
  for (const { workflow, steps } of reports) {
    for (const step of steps) {
      const key = `${workflow}#${step.step}`;
      const row = merged.get(key);
      if (!row) merged.set(key, { workflow, runs: 1, ...step });
      else {
        row.runs++;
        for (const field of ["visits", "loops", "retries", "failures", "ms", "tokens"] as const) {
          row[field] += step[field];
        }
      }
    }
  }
  return [...merged.values()].filter(troubleOf).sort((a, b) => troubleOf(b) - troubleOf(a));
}

export function troubleOf({ loops, retries, failures }: StepTotals): number {
  return loops + retries + failures;
}
