/**
 * Holding a finished simulation against what its scenario expects.
 *
 * @module
 */
import { isValues, type Json, own } from "../base/json.ts";
import type { DocumentPath } from "../workflow/problem.ts";
import { counted, quoteAll, truncate } from "../base/text.ts";
import { innerDepartures } from "./inner_paths.ts";
import { departureFrom, describeHowReached, listSteps } from "./path.ts";
import type { Expectations, Failure, Scenario, TextExpectation } from "./scenario.ts";
import type { Simulation } from "./simulation.ts";
import { StepPattern } from "./step_pattern.ts";
import type { Visit, VisitLog } from "./visits.ts";

const MAX_LINES_SHOWN = 12;

export function unmetExpectations({ expect, at: scenarioAt }: Scenario, log: VisitLog): Failure[] {
  const { simulation } = log;
  const ran = log.ran();
  const failures: Failure[] = [];
  const fail = (path: DocumentPath, message: string | undefined, details?: string[]): void => {
    if (message) {
      failures.push({ message, details, at: path.length ? [...scenarioAt, "expect", ...path] : scenarioAt });
    }
  };
  const named = (step: string, visits = ran): Visit[] => {
    const pattern = new StepPattern(step);
    return visits.filter(({ segments }) => pattern.matches(segments));
  };

  const departure = expect.path && departureFrom(expect.path, ran);
  if (departure) {
    fail(
      ["path", ...departure.index === undefined ? [] : [departure.index]],
      departure.message,
      departure.details,
    );
  }
  for (
    const { key, message, details } of departure ? [] : innerDepartures(expect.inside ?? {}, log).slice(0, 1)
  ) {
    fail(["inside", key], message, details);
  }
  fail(
    (["waiting", "reason", "status"] as const).filter((key) => expect[key]).slice(0, 1),
    wrongEnding(expect, log),
    departure ? undefined : [`path: ${listSteps(ran)}`],
  );

  expect.reached?.forEach((step, index) =>
    named(step).length || fail(["reached", index], `"${step}" never ran`, [`path: ${listSteps(ran)}`])
  );
  expect.never?.forEach((step, index) => {
    const [visit] = named(step);
    if (!visit) return;
    fail(["never", index], `"${visit.step}" ran`, [
      `path: ${listSteps(ran.slice(0, ran.indexOf(visit) + 1))}`,
      ...describeHowReached(visit),
    ]);
  });
  if (expect.outputs) {
    fail(["outputs"], mismatch("output", expect.outputs, simulation.run.state.run.outputs ?? {}));
  }

  for (const [step, { visits, ...facts }] of Object.entries(expect.steps ?? {})) {
    const count = named(step).length;
    if (visits !== undefined && visits !== count) {
      fail(["steps", step], `"${step}" ran ${counted(count, "time")}, not ${visits}`);
    }
    if (!Object.keys(facts).length) continue;
    const last = new Map(named(step, log.visits).map((visit) => [visit.step, visit]));
    if (!last.size) fail(["steps", step], `"${step}" was never reached`);
    for (const [path, { entry }] of last) fail(["steps", step], mismatch(path, facts, { ...entry } as Json));
  }

  for (const [step, { visit, ...wanted }] of Object.entries(expect.prompts ?? {})) {
    const visits = named(step).filter((_, index) => visit === undefined || index + 1 === visit);
    const prompts = visits.flatMap(({ prompts }) => prompts);
    const subject = `prompt of "${step}"${visit ? ` on visit ${visit}` : ""}`;
    if (!prompts.length) fail(["prompts", step], `There was no ${subject}`);
    else fail(["prompts", step], wrongText(`The ${subject}`, wanted, prompts), excerpt(prompts.at(-1)!));
  }

  for (const [template, wanted] of Object.entries(expect.files ?? {})) {
    const path = simulation.world.pathOf(template);
    const text = simulation.world.files.read(path);
    if (text === undefined) fail(["files", template], `There is no file ${path}`);
    else fail(["files", template], wrongText(path, wanted, [text]), excerpt(text));
  }
  return failures;
}

/** How a run stands, in words. */
export function describeSimulationEnd(simulation: Simulation): string {
  const { run, status } = simulation;
  if (status !== "waiting") return status === "done" ? "is done" : `failed: ${run.state.run.reason}`;
  const stops = simulation.open().slice(0, 5).map((step) => {
    const { pending_ask, unresolved } = run.entry(step)!;
    if (simulation.needOf(step) === "stuck") return `"${step}", which cannot be served: ${unresolved}`;
    if (simulation.needOf(step) !== "decision") return `"${step}"`;
    const options = quoteAll(simulation.optionsOf(step).map(({ id }) => id));
    return `"${step}" for one of ${options}${pending_ask ? ` (${pending_ask.reason})` : ""}`;
  });
  return stops.length ? `waits at ${stops.join(" and at ")}` : "has stopped with no step open";
}

function wrongEnding({ status, reason, waiting }: Expectations, log: VisitLog): string | undefined {
  const { simulation } = log;
  const wanted = status ?? (waiting ? "waiting" : reason ? "failed" : "done");
  const actual = `but it ${describeSimulationEnd(simulation)}`;
  if (waiting) {
    const patterns = waiting.map((step) => new StepPattern(step));
    const open = simulation.open().map((step) => log.latest(step).segments);
    const same = open.every((segments) => patterns.some((pattern) => pattern.matches(segments))) &&
      patterns.every((pattern) => open.some((segments) => pattern.matches(segments)));
    if (!same) return `The run should wait at ${quoteAll(waiting)}, ${actual}`;
  }
  if (simulation.status !== wanted) {
    return `The run should ${{ done: "be done", failed: "fail", waiting: "wait" }[wanted]}, ${actual}`;
  }
  if (reason && !simulation.run.state.run.reason?.includes(reason)) {
    return `The run should fail with "${reason}", ${actual}`;
  }
}

/** The first difference. A map may have more keys than are expected; a list may not have more items. */
function mismatch(name: string, expected: Json, actual: Json | undefined): string | undefined {
  const alike = isValues(expected)
    ? isValues(actual)
    : Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length;
  if (alike) {
    return Object.entries(expected!).map(([key, value]) =>
      mismatch(`${name}.${key}`, value, own(actual as Record<string, Json>, key))
    ).find(Boolean);
  }
  if (expected === actual) return undefined;
  const show = (value: Json | undefined): string =>
    value === undefined ? "missing" : truncate(JSON.stringify(value), 200);
  return `${name} is ${show(actual)}, not ${show(expected)}`;
}

function wrongText(
  subject: string,
  { contains = [], lacks = [] }: TextExpectation,
  texts: string[],
): string | undefined {
  const holds = (needle: string): boolean => texts.some((text) => text.includes(needle));
  const missing = contains.filter((needle) => !holds(needle));
  if (missing.length) return `${subject} lacks ${quoteAll(missing)}`;
  return lacks.some(holds) ? `${subject} holds ${quoteAll(lacks.filter(holds))}` : undefined;
}

function excerpt(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim());
  return lines.slice(0, MAX_LINES_SHOWN).map((line) => `| ${truncate(line, 160)}`).concat(
    lines.length > MAX_LINES_SHOWN ? "| …" : [],
  );
}
