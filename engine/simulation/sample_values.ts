/**
 * Replies that nobody gave: values of the declared types, chosen so that the run goes forward.
 *
 * @module
 */
import { evaluateCondition } from "../workflow/templates/condition.ts";
import { type Json, mapValues, own, type Values } from "../base/json.ts";
import type { Graph, InputSpec, Node, OutputType, Workflow } from "../workflow/plan.ts";
import type { InterviewResponse } from "../run/events.ts";
import { lookupIn } from "../run/lookup.ts";
import { hasType, typeOutput } from "../run/tasks/outputs.ts";
import type { Run } from "../run/run.ts";
import type { Place } from "../run/scope.ts";
import type { Question } from "../run/state.ts";
import { leadsOnward } from "./onward.ts";
import { literalsOf, type Operand, operandsOf } from "./operands.ts";
import { outputsRead, withParts, withValueAt } from "./shapes.ts";
import { siteOf } from "./sites.ts";

/** How many sets of outputs are tried in search of one that goes forward. */
const MAX_TRIED = 64;

/** The outputs that the engine gives a script, whatever it prints. */
const SCRIPT_FACTS = ["exit_code", "log", "stdout"];

const TEXTUAL: OutputType[] = ["string", "scalar", "any"];
export const STRUCTURED: OutputType[] = ["list", "object", "any"];

function madeUpValue(name: string, type: OutputType): Json {
  if (Array.isArray(type)) return type[0];
  if (type === "boolean") return false;
  if (type === "number") return 0;
  if (type === "object") return {};
  return type === "list" ? [`made-up-${name}`] : `made-up-${name}`;
}

/** Values of a type that between them fall on every side of the conditions that use `literals`. The plain one is first. */
export function candidateValues(name: string, type: OutputType, literals: string[]): Json[] {
  if (Array.isArray(type)) return type;
  const typed = literals.map((literal) => typeOutput(literal, type));
  const unlisted = 1 + Math.max(0, ...typed.filter((value) => typeof value === "number"));
  const others: Json[] = type === "boolean"
    ? [true]
    : type === "number"
    ? [unlisted]
    : type === "list"
    ? [[]]
    : [""];
  const all = [madeUpValue(name, type), ...typed, ...others].filter((value) => hasType(value, type));
  return [...new Map(all.map((value) => [JSON.stringify(value), value])).values()];
}

export function inputType({ type }: InputSpec): OutputType {
  return type === "json" ? "object" : type;
}

/** A value for each required input that has neither a default nor a value in `given`. */
export function madeUpInputs({ inputs }: Workflow, given: Values = {}): Values {
  const lacking = Object.entries(inputs).filter(([name, spec]) =>
    name !== "slug" && spec.required && spec.default === undefined && own(given, name) === undefined
  );
  return Object.fromEntries(lacking.map(([name, spec]) => [name, madeUpValue(name, inputType(spec))]));
}

/** `given`, with plain values for the rest of what is declared, unless those would route backward or to `abort`. */
export function madeUpOutputs(
  run: Run,
  place: Place,
  declared: Record<string, OutputType>,
  given: Values = {},
): Values {
  const { scope, node, path } = place;
  const readers = readersIn(scope.graph).get(node.id);
  const plainValue = (type: OutputType, name: string): Json => {
    // Text that only bare conditions read is a flag, and flags are off.
    const value = TEXTUAL.includes(type) && readers?.fields.get(name)?.every(({ others }) => !others.length)
      ? ""
      : madeUpValue(name, type);
    return STRUCTURED.includes(type)
      ? withParts(run.plan, siteOf(run.plan, path), `outputs.${name}`, value)
      : value;
  };
  // A skill's script declares nothing, so it is taken to print what the workflow reads of it.
  const read = node.type === "script" && node.skill && !node.outputs && !Object.keys(given).length
    ? outputsRead(run.plan, siteOf(run.plan, path)).filter((name) => !SCRIPT_FACTS.includes(name))
    : [];
  const printed = Object.fromEntries(read.map((name) => [name, plainValue("any", name)]));
  const plain = { ...printed, ...mapValues(declared, plainValue), ...given };
  if (!readers) return plain;

  let tried = [plain];
  for (const [field, operands] of readers.fields) {
    const [name, length] = field.split(".");
    if (own(given, name) !== undefined || !own(declared, name)) continue;
    const literals = operands.flatMap((operand) => literalsOf(operand, lookupIn(run, scope)));
    const candidates = length
      ? candidateValues(name, "number", literals).map((count) => withValueAt(plain[name], [length], count))
      : candidateValues(name, declared[name], literals);
    const values = [plain[name], ...candidates.filter((value) => value !== plain[name])];
    tried = values.flatMap((value) => tried.map((outputs) => ({ ...outputs, [name]: value }))).slice(
      0,
      MAX_TRIED,
    );
  }
  const setbacks = tried.map((outputs) => {
    const provisional = { path, outputs: node.type === "script" ? { exit_code: 0, ...outputs } : outputs };
    const lookup = lookupIn(run, scope, { expandEnv: true, provisional });
    return readers.nodes.filter((reader) => {
      const route = reader.routes.find(({ when }) =>
        when?.every((one) => evaluateCondition(one, lookup)) ?? true
      );
      return !leadsOnward(scope.graph, reader, route!.to);
    }).length;
  });
  return tried[setbacks.indexOf(Math.min(...setbacks))];
}

/** It differs from the last one, as proof of work must. */
export function madeUpArtifact(path: string, step: string, serial: number): string {
  return /\.json$/i.test(path) ? `{"made_up": ${serial}}\n` : `Made up for ${step} (${serial}).\n`;
}

export function madeUpQueue(serial: number): string {
  const text = { title: "Made up", question: "Is this so?", why: "Made up.", proposal: "It is." };
  return JSON.stringify({ schema_version: 1, questions: [{ id: `made-up-${serial}`, ...text }] });
}

export function madeUpAnswer({ proposal }: Question): InterviewResponse {
  return proposal.trim() ? { accept: true } : { answer: "made-up-answer" };
}

/** The nodes whose routes read a step's outputs, and what they hold each output, or its `.length`, against. */
interface Readers {
  nodes: Node[];
  fields: Map<string, Operand[]>;
}

const OUTPUT_READ = /\$\{\s*steps\.([^.}]+)\.outputs\.([^.}\s]+(?:\.length)?)\s*\}/g;

const readersByGraph = new WeakMap<Graph, Map<string, Readers>>();

function readersIn(graph: Graph): Map<string, Readers> {
  let known = readersByGraph.get(graph);
  if (known) return known;
  readersByGraph.set(graph, known = new Map());
  for (const node of graph.nodes) {
    for (const operand of operandsOf(node.routes.flatMap(({ when = [] }) => when))) {
      for (const [, id, field] of operand.template.matchAll(OUTPUT_READ)) {
        const readers: Readers = known.get(id) ?? { nodes: [], fields: new Map() };
        known.set(id, readers);
        if (readers.nodes.at(-1) !== node) readers.nodes.push(node);
        readers.fields.set(field, [...readers.fields.get(field) ?? [], operand]);
      }
    }
  }
  return known;
}
