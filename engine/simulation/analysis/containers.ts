/**
 * What a step that holds others can leave behind. Steps that run side by side are followed one at a time, each
 * from what was known before any began, and so no order of theirs is left out.
 *
 * @module
 */
import { unreachable } from "../../base/unreachable.ts";
import { own } from "../../base/json.ts";
import { graphsUnder } from "../../workflow/graph.ts";
import {
  type ContainerNode,
  isContainer,
  isTask,
  type LaneFailure,
  type MapNode,
  type Node,
  type ParallelNode,
  type SubworkflowNode,
  type TemplateValues,
} from "../../workflow/plan.ts";
import { layoutOf, type Region, type StepSite } from "../sites.ts";
import { dagEndings } from "./dag.ts";
import type { Interpreter, Leaving } from "./interpreter.ts";
import { bounded, distinct, type Knowledge } from "./knowledge.ts";
import { assignCases, fieldOf, outputsAt, type Result } from "./leaves.ts";
import type { Tracked } from "./demand.ts";
import { asInput, EMPTY, exactly, POSITIVE, UNKNOWN, type Value, ZERO } from "./value.ts";
import { readerAt, variableAt } from "./variables.ts";

export function containerResults(interpreter: Interpreter, site: StepSite, known: Knowledge): Result[] {
  const node = site.node as ContainerNode;
  const regions = layoutOf(interpreter.plan).inside.get(site)!;
  const results = node.type === "subworkflow"
    ? callResults(interpreter, site, regions[0], known)
    : node.type === "parallel"
    ? parallelResults(interpreter, site, regions, known)
    : node.type === "map"
    ? mapResults(interpreter, site, regions[0], known)
    : node.type === "dag"
    ? dagResults(interpreter, site, regions[0], known)
    : unreachable(node);
  return canFailByItself(site, regions[0]) ? [...results, failure(interpreter, site, known)] : results;
}

/** By its timeout, a missing value, a bad cap or input, or too many items. */
function canFailByItself({ node, region }: StepSite, { workflow }: Region): boolean {
  const { on_missing, max_visits } = region.workflow.defaults;
  if (
    (node as ContainerNode).timeout || (on_missing ?? "empty") !== "empty" ||
    typeof (node.max_visits ?? max_visits) === "string"
  ) return true;
  if (node.type === "map") return typeof node.over === "string" || node.separate_runs === true;
  if (node.type !== "subworkflow") return false;
  return workflow.inputs_file !== undefined ||
    Object.entries(workflow.inputs).some(([name, { type, required }]) =>
      type !== "string" || (required && name !== "slug" && own(node.inputs, name) === undefined)
    );
}

/** A failure at any moment: no outputs, no approval from inside, and nothing known of the inner steps. */
function failure({ tracking }: Interpreter, site: StepSite, known: Knowledge, chosen?: boolean): Result {
  const outputs = outputsAt(tracking, site);
  const left = known.with(
    tracking.resultsOf(site),
    (variable) => outputs.includes(variable) ? EMPTY : UNKNOWN,
  );
  return { status: "failed", known: left, chosen };
}

/** What the aborts of its regions make of a container. */
function failures(
  interpreter: Interpreter,
  site: StepSite,
  known: Knowledge,
  aborts: Leaving[],
  policy: LaneFailure = "fail_all",
): Result[] {
  if (!aborts.length || policy === "continue") return [];
  const failed = failure(interpreter, site, known, aborts.some(({ forced }) => !forced));
  return [policy === "ask" ? { ...failed, status: "aborted" } : failed];
}

/** `outside`, with the container's outputs as they are where its region ended. */
function withOutputs(
  { tracking, evaluator }: Interpreter,
  region: Region,
  templates: TemplateValues | undefined,
  inside: Knowledge,
  outside: Knowledge,
): Knowledge[] {
  const outputs = outputsAt(tracking, region.owner!);
  return assignCases(
    inside,
    outputs,
    (where, variable) =>
      templates
        ? evaluator.cases(where, { region }, own(templates, fieldOf(variable)), variable.literals ?? [])
        : [[where, UNKNOWN]],
  ).map((filled) => outside.approving(inside.approved).with(outputs, (variable) => filled.of(variable)));
}

function callResults(interpreter: Interpreter, site: StepSite, region: Region, before: Knowledge): Result[] {
  const { tracking, evaluator } = interpreter;
  const { workflow } = region;
  const inputs = tracking.at(site).filter(({ name }) => /^inputs\.[^.]+$/.test(name));
  const bound = assignCases(before, inputs, (where, variable) => {
    const name = fieldOf(variable);
    const spec = own(workflow.inputs, name);
    const given = own((site.node as SubworkflowNode).inputs, name);
    const defaultIsFixed = !JSON.stringify(spec?.default ?? null).includes("${");
    if (given === undefined && (workflow.inputs_file || name === "slug" || !defaultIsFixed)) {
      return [[where, UNKNOWN]];
    }
    const template = given === undefined ? spec?.default : given;
    if (template === undefined) return [[where, EMPTY]];
    const cases = evaluator.cases(where, readerAt(site), template, variable.literals ?? []);
    return cases.map(([one, value]) => [one, asInput(value, spec?.type)]);
  });
  return distinct(bound).flatMap((known) =>
    interpreter.exitsOf(region, known).flatMap(({ to, known: inside, decided, forced }): Result[] =>
      to === "abort"
        ? [{ status: "failed", known: known.approving(inside.approved), chosen: !forced }]
        : withOutputs(interpreter, region, workflow.outputs, inside, known).map((one) => ({
          status: "done",
          known: one,
          decided,
        }))
    )
  );
}

function dagResults(interpreter: Interpreter, site: StepSite, region: Region, known: Knowledge): Result[] {
  const { ends, aborts } = dagEndings(interpreter, region, known);
  const inner = [...region.sites.values()].flatMap((step) => interpreter.tracking.resultsOf(step));
  const templates = site.node.type === "dag" ? site.node.outputs : undefined;
  const done = ends.flatMap((inside) =>
    withOutputs(interpreter, region, templates, inside, known.with(inner, (variable) => inside.of(variable)))
  );
  return [
    ...distinct(done).map((one): Result => ({ status: "done", known: one })),
    ...failures(interpreter, site, known, aborts),
  ];
}

function parallelResults(
  interpreter: Interpreter,
  site: StepSite,
  regions: Region[],
  known: Knowledge,
): Result[] {
  const { tracking } = interpreter;
  const { join, on_branch_fail: policy = "fail_all" } = site.node as ParallelNode;
  const lanes = regions.map((region) => ({
    exits: interpreter.exitsOf(region, known),
    variables: tracking.at(site).filter(({ name }) => name.startsWith(`branches.${region.lane}.`)),
  }));
  const ended = (outside: Knowledge, variables: Tracked[], { from, to, known: inside }: Leaving): Knowledge =>
    outside.approving(outside.approved | inside.approved).with(variables, ({ name }): Value => {
      const fact = name.split(".").slice(2).join(".");
      if (fact === "status") return exactly(to === "end" ? "done" : policy === "ask" ? "skipped" : "failed");
      return to === "end" ? inside.of(tracking.variables.get(variableAt(from, fact).key)) : EMPTY;
    });

  let done = [known];
  if (join === "any") {
    const others = known.with(lanes.flatMap(({ variables }) => variables), () => UNKNOWN);
    done = lanes.flatMap(({ exits, variables }) =>
      exits.filter(({ to }) => to === "end").map((exit) => ended(others, variables, exit))
    );
  } else {
    for (const { exits, variables } of lanes) {
      const tolerated = exits.filter(({ to }) => to === "end" || policy !== "fail_all");
      done = bounded(done.flatMap((one) => tolerated.map((exit) => ended(one, variables, exit))));
    }
  }
  const aborts = lanes.map(({ exits }) => exits.filter(({ to }) => to === "abort"));
  const noWinner = join === "any" && aborts.every((some) => some.length) ? aborts.flat() : [];
  return [
    ...distinct(done).map((one): Result => ({ status: "done", known: one })),
    ...failures(interpreter, site, known, aborts.flat(), policy),
    ...failures(interpreter, site, known, noWinner),
  ];
}

/** An approval inside a map stands after it only if there were items and every one of them has it. */
function mapResults(interpreter: Interpreter, site: StepSite, region: Region, known: Knowledge): Result[] {
  const { over, separate_runs, on_item_fail: policy = "fail_all" } = site.node as MapNode;
  const outputs = outputsAt(interpreter.tracking, site);
  const done = (items: Knowledge[], count: Value, failed: Value): Result => {
    const approved = items.reduce((bits, item) => bits & item.approved, items.length ? -1 : known.approved);
    const values: Record<string, Value> = { count, failed };
    return {
      status: "done",
      known: known.approving(approved).with(outputs, (variable) => own(values, fieldOf(variable)) ?? UNKNOWN),
    };
  };
  const results = Array.isArray(over) && over.length ? [] : [done([], ZERO, ZERO)];
  const exits = interpreter.exitsOf(region, known);
  const ends = exits.filter(({ to }) => to === "end").map((exit) => exit.known);
  const aborts = exits.filter(({ to }) => to === "abort");
  // To a child run's parent, `abort-run` and every other end of that run is one more failed item.
  if (separate_runs) aborts.push({ from: site, to: "abort", known, forced: true });
  if (ends.length) results.push(done(ends, POSITIVE, ZERO));
  // An item that reaches its end by skipping a failed step counts as failed.
  const steps = [...graphsUnder(interpreter.plan, [region.graph])].flatMap(({ nodes }) => nodes);
  const canSkip = (node: Node): boolean =>
    (isTask(node) || isContainer(node)) && (node.on_fail ?? "ask") === "ask";
  if (ends.length && steps.some(canSkip)) results.push(done(ends, POSITIVE, POSITIVE));
  if (aborts.length && policy !== "fail_all") {
    results.push(done([...ends, ...aborts.map((exit) => exit.known)], POSITIVE, POSITIVE));
  }
  return [...results, ...failures(interpreter, site, known, aborts, policy)];
}
