import { simulationOf } from "../../engine/operations/testing/scaffold.ts";
import { describeSimulationEnd } from "../../engine/simulation/expectations.ts";
import { explore } from "../../engine/simulation/explore.ts";
import { happyPath } from "../../engine/simulation/happy_path.ts";
import { requireGate } from "../../engine/simulation/require_gate.ts";
import { readRequirement } from "../../engine/simulation/requirement.ts";
import type { SearchOptions, SearchSummary } from "../../engine/simulation/search/search.ts";
import type { Simulation } from "../../engine/simulation/simulation.ts";
import { scenarioOf } from "../../engine/simulation/writer.ts";
import { EXIT_CODES, MaestroError } from "../../engine/base/errors.ts";
import type { Plan } from "../../engine/workflow/plan.ts";
import { counted, quoteAll } from "../../engine/base/text.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { pairsOf } from "../flag_values.ts";
import { onlyArgument } from "../only_argument.ts";
import { printable } from "../../engine/base/printable.ts";
import { describeRows, listed, rowsOf } from "../testing/walk.ts";
import { workflowArgument } from "../workflow_argument.ts";

interface Report {
  ok: boolean;
  lines: string[];
  json: object;
}

export async function simulate(call: Call): Promise<number> {
  if (call.has("require-gate") !== call.has("before")) {
    throw new MaestroError(
      "usage",
      "--require-gate and --before go together",
      "Write --require-gate GATE --before STEP",
    );
  }
  if (call.has("before") && (call.has("explore") || call.has("input"))) {
    throw new MaestroError(
      "usage",
      "--require-gate covers every input and path by itself",
      "Leave out --explore and --input",
    );
  }
  const bound = call.number("bound");
  if (bound !== undefined && !(Number.isInteger(bound) && bound > 0)) {
    throw new MaestroError("usage", `--bound must be a whole number above 0, not ${bound}`);
  }
  const { plan, options } = await simulationOf(
    call.project,
    workflowArgument(call, onlyArgument(call, "workflow", "simulate review")),
    pairsOf(call, "input"),
  );
  const { ok, lines, json } = await reporterFor(call)(plan, { ...options, bound }, call);
  call.print(call.has("json") ? { ok, ...json } : lines.map(printable).join("\n"));
  return ok ? 0 : EXIT_CODES.lint;
}

function reporterFor(call: Call): (plan: Plan, options: SearchOptions, call: Call) => Promise<Report> {
  if (call.has("before")) return proof;
  return call.has("explore") ? exploration : happyWalk;
}

async function happyWalk(plan: Plan, options: SearchOptions): Promise<Report> {
  const walk = await happyPath(plan, options);
  const steps = await rowsOf(walk);
  const count = (type: string, noun = type): string =>
    counted(steps.filter((row) => row.type === type && row.notes[0] !== "skipped").length, noun);
  const ok = walk.status === "done";
  const ending = ok
    ? `Done after ${count("agent", "agent step")}, ${count("script")}, ${count("gate")} ` +
      `and ${count("interview")}.`
    : "Found no walk to the end within the bound. The plainest, above, ends or comes round again: " +
      `the run ${describeSimulationEnd(walk)}`;
  const { outputs, reason } = walk.run.state.run;
  return {
    ok,
    lines: [...startOf(walk, options), ...describeRows(steps), "", ending],
    json: { status: walk.status, inputs: walk.world.setup.inputs, steps, outputs, reason },
  };
}

async function exploration(plan: Plan, options: SearchOptions): Promise<Report> {
  const { faults, unused, undecided, ...summary } = await explore(plan, options);
  const lines: string[] = [];
  const found: object[] = [];
  for (const { walk, ...fault } of faults) {
    const shown = walk && await reproduction(walk, options, `${fault.kind} at ${fault.step}`);
    lines.push(`${fault.kind}: ${fault.file}#${fault.step}: ${fault.message}`, ...shown?.lines ?? [], "");
    found.push({ ...fault, ...shown?.json });
  }
  const verdict = faults.length ? counted(faults.length, "fault") : "no faults";
  lines.push(
    ...unused.map(({ file, step, label }) =>
      `unused: ${file}#${step}: only another caller can take "${label}"`
    ),
    ...undecided.map(({ file, step, label }) =>
      `undecided: ${file}#${step}: no walk took "${label}", and it cannot be ruled out`
    ),
    ...summary.analysed ? [] : ["The workflow has too many cases to rule out any route or loop."],
    `${describeSearch(summary)}.`,
    `Took ${summary.taken} of ${summary.ways} routes and options; found ${verdict}.`,
  );
  return { ok: !faults.length, lines, json: { ...summary, faults: found, unused, undecided } };
}

async function proof(plan: Plan, options: SearchOptions, call: Call): Promise<Report> {
  const requirement = readRequirement(plan, call.texts("require-gate"), call.text("before")!);
  const result = await requireGate(plan, requirement, options);
  const approvals = [...requirement.approvals].map(([{ path }, chosen]) => ({ gate: path, options: chosen }));
  const approval = approvals.map(({ gate, options: chosen }) => `${chosen.join(" or ")} at "${gate}"`)
    .join(", or ");
  const before = requirement.steps.map(({ path }) => path);
  if (result.verdict === "bypassed") {
    const { lines, json } = await reproduction(
      result.walk,
      options,
      `${result.step} starts without approval`,
    );
    const heading = `Not so: this path starts "${result.step}" without ${approval}.`;
    return {
      ok: false,
      lines: [heading, ...lines],
      json: { verdict: result.verdict, approvals, before, ...json },
    };
  }
  const relayed = [...requirement.approvals.keys()].filter(({ node }) => !("confirm" in node)).map((
    { path },
  ) => path);
  const lines = result.verdict === "proved"
    ? [
      `Proved: no path starts ${quoteAll(before)} without ${approval}.`,
      ...result.reachable ? [] : ["In fact no path starts it at all."],
      ...relayed.map((gate) =>
        `Where no hooks run, "${gate}" takes the lead's word for the answer. "confirm: direct" does not.`
      ),
    ]
    : result.verdict === "conditional"
    ? [
      `Only an edit during the run could start ${quoteAll(before)} without ${approval}: ` +
      `a change of ${result.unless_edited.join(" or ")}, which each condition reads anew.`,
      'For a full proof, copy the value once with the built-in "set", and have the conditions read the copy.',
    ]
    : [
      `Could not decide whether ${quoteAll(before)} can start without ${approval}.`,
      result.analysed
        ? "A way round cannot be ruled out: it may hang on a file, a count of visits or a race between steps."
        : "The workflow has too many cases to rule a way round out.",
      `${describeSearch(result)}, and found none.`,
    ];
  return { ok: result.verdict === "proved", lines, json: { ...result, approvals, before, relayed } };
}

async function reproduction(
  walk: Simulation,
  options: SearchOptions,
  name: string,
): Promise<Omit<Report, "ok">> {
  const path = await rowsOf(walk);
  const lines = [...startOf(walk, options), ...describeRows(path)].map((line) => `    ${line}`);
  return { lines, json: { path, scenario: await scenarioOf(walk, name) } };
}

/** What the walk began with that the user did not give. */
function startOf({ world: { setup } }: Simulation, { setup: given }: SearchOptions): string[] {
  return (["inputs", "config", "env", "files"] as const).flatMap((key) => {
    const changed = Object.entries(setup[key] ?? {}).filter(([name, value]) => value !== given[key]?.[name]);
    const shown = key === "files" ? changed.map(([path]) => path) : listed(Object.fromEntries(changed));
    return shown.length ? `with ${key} ${shown.join(" ")}` : [];
  });
}

function describeSearch({ tried, bound, cut, exhausted }: SearchSummary): string {
  if (exhausted) {
    return `The search was cut short at its bound of ${bound} replies (raise it with --bound)`;
  }
  const omitted = cut ? ", leaving out some combinations of values and orders of steps" : "";
  return `The search ran out of new choices after ${tried} replies (its bound is ${bound})${omitted}`;
}
