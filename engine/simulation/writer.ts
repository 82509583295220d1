/**
 * Turning a walk into a scenario file.
 *
 * @module
 */
import { Document, isCollection, isPair, isSeq, parseDocument, visit } from "yaml";
import { type Json, mapValues, type Values } from "../base/json.ts";
import { canRun } from "./builtins.ts";
import { innerPathsOf } from "./inner_paths.ts";
import { DEFAULT_SLUG } from "./memory_world.ts";
import { playScenario } from "./play.ts";
import { MADE_UP_FAILURE, type Move, type Reply } from "./reply.ts";
import type { Rule, Scenario } from "./scenario.ts";
import type { Simulation } from "./simulation.ts";
import { siteOf } from "./sites.ts";
import { StepPattern } from "./step_pattern.ts";
import type { VisitLog } from "./visits.ts";

/** The widest list or map that is written on one line. */
const FLOW_WIDTH = 80;

const STYLE = { lineWidth: 110 };

/**
 * A scenario, as it is written under `scenarios`, that gives a walk's replies again. Its expectations are read off
 * a run of the scenario itself, so it passes. The walk need not have ended.
 */
export async function scenarioOf(walk: Simulation, name: string): Promise<Values> {
  // The shortest form that goes the same way: the walk's order of replies is written only where it decided a race.
  const same = (one: VisitLog, other: VisitLog): boolean => outcomeOf(one) === outcomeOf(other);
  const order = walk.moves.map(({ step }) => step);
  const exact = await replay(walk, walk.moves, { waits: true, order });
  let manner: Manner = {};
  let log = await replay(walk, withoutDefaults(walk), manner);
  if (!same(log, exact)) log = await replay(walk, walk.moves, manner = { waits: true });
  if (!same(log, exact)) [log, manner] = [exact, { waits: true, order }];

  const { simulation } = log;
  const { slug = DEFAULT_SLUG, inputs, config, env, memory, files } = walk.world.setup;
  const askings = new Map<string, number>();
  for (const trace of simulation.traces) {
    if (trace.kind === "entered" || trace.kind === "retried" || trace.kind === "asked") {
      askings.set(trace.step, (askings.get(trace.step) ?? 0) + 1);
    }
  }
  const replies = groupByStep(withoutDefaults(simulation, manner.waits));
  const polls = (step: string): boolean => "poll" in siteOf(simulation.run.plan, step).node;
  return withoutEmpty({
    name,
    slug: slug === DEFAULT_SLUG ? undefined : slug,
    inputs,
    config,
    env,
    memory,
    files,
    unanswered: manner.waits ? "wait" : undefined,
    order: manner.order,
    // A lone reply would be given again, so it is only for a step that was asked once.
    replies: mapValues(
      replies,
      (given, step) => askings.get(step) === 1 && !polls(step) ? spell(given[0]) : given.map(spell),
    ),
    expect: withoutEmpty({
      status: simulation.status,
      waiting: simulation.open(),
      path: log.ran().filter(({ segments, added }) => segments.length === 1 && !added).map(({ step }) =>
        step
      ),
      inside: innerPathsOf(log),
      outputs: simulation.run.state.run.outputs,
    }),
  });
}

/** The text of a scenario file: `existing`, untouched but for one more scenario, or else a new one. */
export function scenarioText(
  scenario: Values,
  { existing = "", workflow }: { existing?: string; workflow?: string } = {},
): string {
  if (!existing.trim()) {
    return `${yamlOf({ version: 1, ...(workflow && { workflow }) })}scenarios:\n${itemOf(scenario, 2)}`;
  }
  const document = parseDocument(existing);
  const shares = Object.keys(document.toJS()).some((key) =>
    !["version", "workflow", "scenarios"].includes(key)
  );
  const added = shares ? { name: scenario.name, inherit: false, ...scenario } : scenario;
  const list = document.get("scenarios");
  if (!isSeq(list) || list.flow || !list.range) {
    document.set("scenarios", document.createNode([...isSeq(list) ? list.items : [], added]));
    return document.toString(STYLE);
  }
  const [start, end] = list.range;
  const indent = start - existing.lastIndexOf("\n", start) - 1;
  return existing.slice(0, end).replace(/\n?$/, "\n") + itemOf(added, indent) + existing.slice(end);
}

function itemOf(scenario: Values, indent: number): string {
  return yamlOf([scenario]).replace(/^(?=.)/gm, " ".repeat(indent));
}

function yamlOf(value: Json): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, (_, node, ancestors) => {
    const pair = ancestors.findLast(isPair);
    if (!isCollection(node) || !pair) return;
    const json = JSON.stringify(node);
    const key = String(pair.key);
    const isInnerPath = isSeq(node) &&
      ancestors.some((outer) => isPair(outer) && String(outer.key) === "inside");
    node.flow = isInnerPath || ["path", "order"].includes(key) ||
      (!["replies", "expect", "inside"].includes(key) && json.length <= FLOW_WIDTH && !json.includes("\\n"));
  });
  return document.toString(STYLE);
}

type Manner = Pick<Scenario, "waits" | "order">;

async function replay(
  { run, world, builtins }: Simulation,
  moves: Move[],
  manner: Manner,
): Promise<VisitLog> {
  const rules = Object.entries(groupByStep(moves)).map(([step, replies]): Rule => (
    { pattern: new StepPattern(step), replies, repeats: false, at: [] }
  ));
  return (await playScenario(
    run.plan,
    { name: "", setup: world.setup, rules, ...manner, expect: {}, at: [] },
    builtins,
  )).log!;
}

/** What two runs must share to be the same walk, in whatever order their branches went. */
function outcomeOf({ simulation, visits }: VisitLog): string {
  const steps = [simulation.moves, visits].map((list) => list.map(({ step }) => step).sort());
  return JSON.stringify([simulation.status, simulation.run.state.run.outputs, steps]);
}

/** Leaves out each step's last replies where they are what it would get anyway. */
function withoutDefaults({ moves, run, builtins }: Simulation, waits = false): Move[] {
  const needed = new Set<string>();
  return moves.toReversed().filter(({ step, reply }) => {
    const { node } = siteOf(run.plan, step);
    const runs = node.type === "builtin" && canRun(builtins, node.call);
    if (runs ? spell(reply) !== "real" : waits || spell(reply) !== "ok") needed.add(step);
    return needed.has(step);
  }).reverse();
}

function groupByStep(moves: Move[]): Record<string, Reply[]> {
  const groups = new Map<string, Reply[]>();
  for (const { step, reply } of moves) groups.get(step)?.push(reply) ?? groups.set(step, [reply]);
  return Object.fromEntries(groups);
}

function spell(reply: Reply): Json {
  const fields = withoutEmpty({ ...reply } as Values);
  const [only, second] = Object.keys(fields);
  if (only === undefined) return "ok";
  if (second !== undefined) return fields;
  if (fields.real) return "real";
  return only === "option" ? fields.option : fields.fail === MADE_UP_FAILURE ? "fail" : fields;
}

function withoutEmpty(values: Record<string, Json | undefined>): Values {
  const kept = Object.entries(values).filter(([, value]) =>
    value !== undefined && (typeof value !== "object" || Object.keys(value ?? {}).length)
  );
  return Object.fromEntries(kept) as Values;
}
