/**
 * The starts and replies that a search tries: enough to fall on each side of every condition.
 *
 * @module
 */
import { isValues, type Json, mapValues, own, type Values } from "../../base/json.ts";
import { isTask, type OutputType, type TaskNode } from "../../workflow/plan.ts";
import { hasWildcard } from "../../workflow/wildcard.ts";
import type { Tracked } from "../analysis/demand.ts";
import type { Tracking } from "../analysis/tracking.ts";
import { declaredOutputs, isComputed } from "../builtins.ts";
import { candidateValues, inputType, madeUpInputs, STRUCTURED } from "../sample_values.ts";
import type { Setup } from "../memory_world.ts";
import { leadsOnward } from "../onward.ts";
import { MADE_UP_FAILURE, type Move, type Reply } from "../reply.ts";
import { isLength, partAt, withParts, withValueAt } from "../shapes.ts";
import type { Simulation } from "../simulation.ts";
import { layoutOf, siteOf, type StepSite } from "../sites.ts";

/** How many sets of values are tried for one step, or for the start of a run. */
const MAX_COMBINATIONS = 64;

/** `cost` is how far a choice departs from the happy path. */
export type CostedChoice<T> = [choice: T, cost: number];

/** An empty list passes a whole map by, which is no happy path. */
const EMPTY_COST = 6;

const PATH_TYPES: OutputType[] = ["string", "scalar"];

export class SearchChoices {
  /** Whether some step, or the start, had more combinations than were tried. */
  cut = false;

  /** @param unlikely Also have a script that succeeds print an `exit_code` that it does not declare. */
  constructor(readonly tracking: Tracking, readonly unlikely = false) {}

  /** `base` with made-up required inputs, then with other inputs, config and environment. Given inputs stay. */
  starts(base: Setup): CostedChoice<Setup>[] {
    const { plan } = this.tracking;
    const main = plan.files[plan.main];
    const required = mapValues(
      madeUpInputs(main, base.inputs),
      (value, name) =>
        typeof value === "object" ? withParts(plan, undefined, `inputs.${name}`, value) : value,
    );
    const given = { inputs: { ...required, ...base.inputs }, config: base.config ?? {}, env: base.env ?? {} };
    const varied = this.tracking.at(undefined).filter(({ name }) => {
      const [root, input] = name.split(".");
      return root !== "inputs" || (input !== "slug" && own(base.inputs, input) === undefined);
    });
    const typeOf = ([root, name, deeper]: string[]): OutputType =>
      root === "env"
        ? "string"
        : root === "inputs" && !deeper && own(main.inputs, name)
        ? inputType(main.inputs[name])
        : "any";
    const variants = this.#vary(given, varied, (variable) => variable.name.split("."), typeOf);
    const starts = variants.map((values, index): CostedChoice<Setup> => {
      return [{ ...base, ...values as Setup }, Math.min(index, 1)];
    });
    const matches = layoutOf(plan).sites.flatMap((site) => this.#matchesOf(site));
    if (!matches.length) return starts;
    const { picks, cut } = combinations(matches);
    this.cut ||= cut;
    const [files, ...otherFiles] = picks.map((entries) => ({
      ...Object.fromEntries(entries),
      ...base.files,
    }));
    const [[plainest]] = starts;
    return [
      ...starts.map(([setup, cost]): CostedChoice<Setup> => [{ ...setup, files }, cost]),
      ...otherFiles.map((files): CostedChoice<Setup> => [{ ...plainest, files }, 1]),
      [plainest, EMPTY_COST],
    ];
  }

  /** For a map over a glob: one file that matches, with each content that its steps can tell apart. */
  #matchesOf(site: StepSite): [path: string, text: string][][] {
    const { node } = site;
    if (node.type !== "map" || typeof node.over !== "string" || !hasWildcard(node.over)) return [];
    const path = exampleOf(node.over);
    const plain = withParts(this.tracking.plan, site, "item", "");
    if (!isValues(plain)) return [[[path, "Made up.\n"]]];
    const fields = this.tracking.at(site).filter(({ name }) => name.startsWith("item."));
    const contents = this.#vary(plain, fields, ({ name }) => name.split(".").slice(1), () => "any");
    // A pattern such as `plans/*` leaves the extension open.
    const json = path.replace(/made-up$/, "made-up.json");
    return [contents.map((content) => [json, JSON.stringify(content)])];
  }

  /** @param last The move that led here. */
  replies(simulation: Simulation, step: string, last?: Move): CostedChoice<Reply>[] {
    const site = siteOf(simulation.run.plan, step);
    const { node, region: { graph } } = site;
    const need = simulation.needOf(step);
    if (need === "stuck") return [];
    if (simulation.run.entry(step)!.pending_ask) {
      // A retry comes back to where the search has been.
      const options = simulation.optionsOf(step).filter(({ id }) => id !== "retry");
      return options.map(({ id }) => [{ option: id }, 1]);
    }
    // Whatever else a retry could bring, the first attempt could too.
    if (
      last?.step === step &&
      simulation.traces.some((trace) => trace.kind === "retried" && trace.step === step)
    ) {
      return [[last.reply, 0]];
    }
    if (node.type === "gate") {
      const happy = node.options.find(({ to }) => leadsOnward(graph, node, to)) ?? node.options[0];
      return node.options.map((option) => [{ option: option.id }, option === happy ? 0 : 1]);
    }
    const replies = isTask(node)
      ? this.#results(simulation, step, site)
      : this.#answers(simulation, step, site);
    const late = simulation.run.deadlines().map(([, deadline]): CostedChoice<Reply> => {
      const takes = Math.max(0, Math.ceil((deadline - simulation.world.clock) / 1000));
      return [{ takes }, 1];
    });
    return [...replies, ...late];
  }

  #results(simulation: Simulation, step: string, site: StepSite): CostedChoice<Reply>[] {
    const node = site.node as TaskNode;
    const failure: Reply = { fail: MADE_UP_FAILURE, ...node.type !== "script" && { final: true } };
    if (isComputed(node)) return [[{ real: true }, 0], [failure, 1]];

    const runs = simulation.isRunnable(step);
    const outputs = this.#outputs(simulation, step, site);
    const checks = node.checks && !checksOnlyArtifacts(node) && { checks: "pass" };
    const successes = outputs.map((reply, index): CostedChoice<Reply> => {
      const cost = costOf(reply, index > 0 || runs);
      return [{ ...reply, ...checks }, cost];
    });
    if (runs) successes.unshift([{ real: true }, 0]);
    const failures = [failure, ...this.#refusals(site, outputs)];
    return [...successes, ...failures.map((reply): CostedChoice<Reply> => [reply, 1])];
  }

  /** The plain reply, and then one for each other set of the outputs that steer. */
  #outputs(simulation: Simulation, step: string, site: StepSite): Reply[] {
    const declared = declaredOutputs(simulation.builtins, site.node);
    const keysOf = ({ name }: Tracked): string[] => name.split(".").slice(1);
    const variables = this.tracking.at(site).filter((variable) => {
      const [field, deeper] = keysOf(variable);
      if (!variable.name.startsWith("outputs.")) return false;
      if (field === "exit_code" && site.node.type === "script" && !own(declared, field)) return this.unlikely;
      return !deeper || [...STRUCTURED, ...PATH_TYPES].includes(own(declared, field) ?? "any");
    });
    const typeOf = ([field, deeper]: string[]): OutputType =>
      deeper ? "any" : own(declared, field) ?? (field === "exit_code" ? "number" : "scalar");
    const fields = variables.map((variable) => keysOf(variable)[0]);
    const plain = simulation.madeUpOutputs(step);
    // Text with parts is the path of a JSON file, and it is the file that varies.
    const paths = Object.keys(declared).filter((field) => PATH_TYPES.includes(declared[field]));
    for (const field of paths) {
      plain[field] = withParts(this.tracking.plan, site, `outputs.${field}`, plain[field]);
    }
    const inFiles = paths.filter((field) => typeof plain[field] === "object");
    return this.#vary(plain, variables, keysOf, typeOf).map((values, index): Reply => {
      const outputs = index ? pick(values, fields) : {};
      const files: Record<string, string> = {};
      for (const field of inFiles) {
        const path = `made-up/${step.replace(/\W+/g, "-")}-${field}.json`;
        files[path] = JSON.stringify(values[field]);
        outputs[field] = path;
      }
      return inFiles.length ? { outputs, files } : index ? { outputs } : {};
    });
  }

  /** Failures that leave outputs behind for the routes to read: by an exit code, or by a check. */
  #refusals(site: StepSite, outputs: Reply[]): Reply[] {
    const node = site.node as TaskNode;
    if (node.type !== "script") {
      return node.checks && outputs.length > 1
        ? outputs.map((reply) => ({ ...reply, checks: MADE_UP_FAILURE }))
        : [];
    }
    const literals = this.tracking.at(site).find(({ name }) => name === "outputs.exit_code")?.literals;
    const codes = literals
      ? candidateValues("", "number", literals).map(Number).filter((code) =>
        Number.isInteger(code) && code > 0
      )
      : [];
    return [...codes.map((exit) => ({ exit })), ...outputs.slice(1).map((reply) => ({ ...reply, exit: 1 }))];
  }

  #answers(simulation: Simulation, step: string, site: StepSite): CostedChoice<Reply>[] {
    const [{ id, proposal }] = simulation.run.entry(step)!.interview!.questions;
    const others: Record<string, Reply | undefined> = {
      "outputs.deferred_count": { answers: { [id]: { defer: "made-up-reason" } } },
      "outputs.assumption_count": proposal.trim() ? { answers: { [id]: { assume: true } } } : undefined,
      "outputs.raised_count": { raise: ["made-up-point"] },
    };
    const replies = this.tracking.at(site).flatMap(({ name }) => own(others, name) ?? []);
    return [[{}, 0], ...replies.map((reply): CostedChoice<Reply> => [reply, 1])];
  }

  /** `plain`, and then with other values for the variables that conditions read. */
  #vary(
    plain: Values,
    variables: Tracked[],
    keysOf: (variable: Tracked) => string[],
    typeOf: (keys: string[]) => OutputType,
  ): Values[] {
    const read = variables.filter(({ literals }) => literals);
    const { picks, cut } = combinations(read.map((variable): (Json | undefined)[] => {
      const keys = keysOf(variable);
      const current = partAt(plain, keys);
      // A list or object that was made up has the parts that are read of it, so only its emptiness is varied.
      const values = typeof current === "object" && current && Object.keys(current).length
        ? Array.isArray(current) ? [[]] : []
        : candidateValues(keys.at(-1)!, isLength(keys) ? "number" : typeOf(keys), variable.literals!);
      return [undefined, ...values.filter((value) => JSON.stringify(value) !== JSON.stringify(current))];
    }));
    this.cut ||= cut;
    return picks.map((values) =>
      values.reduce<Values>(
        (all, value, index) =>
          value === undefined ? all : withValueAt(all, keysOf(read[index]), value) as Values,
        plain,
      )
    );
  }
}

/** Such checks pass without being told to, since the artifacts are made up. */
function checksOnlyArtifacts({ checks = [], artifact }: TaskNode): boolean {
  return checks.every(({ with: { path } }) => artifact?.includes(path as string));
}

function costOf({ outputs = {} }: Reply, departs: boolean): number {
  return Object.values(outputs).some((value) => Array.isArray(value) && !value.length)
    ? EMPTY_COST
    : Number(departs);
}

function pick(values: Values, names: string[]): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** A path that a glob matches. */
function exampleOf(glob: string): string {
  return glob.replace(
    /\$\{[^}]*\}|\*\*\/|\*+|\?|\[([^\]])[^\]]*\]|\{([^,}]*)[^}]*\}/g,
    (mark, letter, word) =>
      mark.startsWith("$") ? mark : mark === "**/" ? "" : letter ?? word ?? (mark === "?" ? "x" : "made-up"),
  );
}

/** One pick from each list, those that depart least from the first picks coming first. `cut` if some were left out. */
function combinations<T>(lists: T[][]): { picks: T[][]; cut: boolean } {
  const found = [{ pick: lists.map(([first]) => first), from: 0 }];
  for (const { pick, from } of found) {
    for (let index = from; index < lists.length; index++) {
      for (const other of lists[index].slice(1)) {
        if (found.length === MAX_COMBINATIONS) return { picks: found.map((one) => one.pick), cut: true };
        found.push({ pick: pick.with(index, other), from: index + 1 });
      }
    }
  }
  return { picks: found.map((one) => one.pick), cut: false };
}
