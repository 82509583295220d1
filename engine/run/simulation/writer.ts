/**
 * Turning a walk into a scenario file.
 *
 * @module
 */
import { Document, isCollection, isPair, isSeq, parseDocument, visit } from "yaml";
import { type Json, mapValues, type Values } from "../../workflow/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import { type Builtins, canRun } from "./builtins.ts";
import { DEFAULT_SLUG, type Setup } from "./memory_world.ts";
import { playScenario } from "./play.ts";
import { MADE_UP_FAILURE, type Move, type Reply } from "./reply.ts";
import type { Rule } from "./scenario.ts";
import type { Simulation } from "./simulation.ts";
import { siteOf } from "./sites.ts";
import { StepPattern } from "./step_pattern.ts";
import { VisitLog } from "./visits.ts";

/** The widest list or map that is written on one line. */
const FLOW_WIDTH = 80;

const STYLE = { lineWidth: 110 };

/**
 * A scenario, as it is written under `scenarios`, that gives a walk's replies again. Its expectations are read off
 * a run of the scenario itself, so it passes. The walk need not have ended.
 */
export async function scenarioOf(walk: Simulation, name: string): Promise<Values> {
  const { run: { plan }, world: { setup }, builtins } = walk;
  const short = await replay(plan, setup, builtins, withoutDefaults(walk), false);
  const waits = outcomeOf(short) !== outcomeOf(new VisitLog(walk));
  const log = waits ? await replay(plan, setup, builtins, walk.moves, true) : short;
  const { simulation } = log;
  const replies = groupByStep(withoutDefaults(simulation, waits));
  const { slug = DEFAULT_SLUG, inputs, config, env, memory, files } = setup;
  const { outputs } = simulation.run.state.run;
  return withoutEmpty({
    name,
    slug: slug === DEFAULT_SLUG ? undefined : slug,
    inputs,
    config,
    env,
    memory,
    files,
    unanswered: waits ? "wait" : undefined,
    replies: mapValues(replies, (given, step) => {
      const written = given.map(spell);
      const once = log.visits.filter((one) => one.step === step).length === 1 &&
        !simulation.run.cursors.has(step) &&
        simulation.moves.filter((move) => move.step === step).length === 1;
      return once ? written[0] : written;
    }),
    expect: withoutEmpty({
      status: simulation.status,
      waiting: simulation.open(),
      path: log.ran().filter(({ segments }) => segments.length === 1).map(({ step }) => step),
      outputs,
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
    node.flow = key === "path" ||
      (key !== "replies" && key !== "expect" && json.length <= FLOW_WIDTH && !json.includes("\\n"));
  });
  return document.toString(STYLE);
}

async function replay(
  plan: Plan,
  setup: Setup,
  builtins: Builtins,
  moves: Move[],
  waits: boolean,
): Promise<VisitLog> {
  const rules = Object.entries(groupByStep(moves)).map(([step, replies]): Rule => (
    { pattern: new StepPattern(step), replies, repeats: false, at: [] }
  ));
  const scenario = { name: "", setup, rules, waits, expect: {}, at: [] };
  return (await playScenario(plan, scenario, builtins)).log!;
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
    if (runs ? !reply.real : waits || spell(reply) !== "ok") needed.add(step);
    return needed.has(step);
  }).reverse();
}

function groupByStep(moves: Move[]): Record<string, Reply[]> {
  const groups = new Map<string, Reply[]>();
  for (const { step, reply } of moves) groups.get(step)?.push(reply) ?? groups.set(step, [reply]);
  return Object.fromEntries(groups);
}

function spell(reply: Reply): Json {
  const { real, ...fields } = withoutEmpty({ ...reply } as Values);
  const [only, second] = Object.keys(fields);
  if (only === undefined) return real ? "real" : "ok";
  if (second !== undefined) return fields;
  return only === "option" ? fields.option : fields.fail === MADE_UP_FAILURE ? "fail" : fields;
}

function withoutEmpty(values: Record<string, Json | undefined>): Values {
  const kept = Object.entries(values).filter(([, value]) =>
    value !== undefined && (typeof value !== "object" || Object.keys(value ?? {}).length)
  );
  return Object.fromEntries(kept) as Values;
}
