/**
 * What each placeholder means at a place in a run.
 *
 * @module
 */
import { findNode } from "../workflow/graph.ts";
import { isValues, type Json, own, tryParseReported, type Values } from "../base/json.ts";
import { type Lookup, renderValue } from "../workflow/templates/template.ts";
import { unmask } from "./redact.ts";
import type { Run } from "./run.ts";
import { type Place, type Scope, scopeInParent } from "./scope.ts";
import { runFolder, type StepEntry } from "./state.ts";

export interface LookupOptions {
  /** Give `${env.X}` its value. Otherwise it stays as written, fit to store or show. */
  expandEnv?: boolean;
  /** Config values that were recorded earlier, and so win. */
  config?: Values;
  /** Outputs that a step has reported but that are not yet accepted. */
  provisional?: { path: string; outputs: Values };
  /** Hears of every name looked up. */
  observe?: (name: string, value: Json | undefined) => void;
}

export function lookupIn(run: Run, scope: Scope, options: LookupOptions = {}): Lookup {
  return (name) => {
    const { masked, secrets } = run.state.local ?? {};
    const found = resolve(run, scope, name, options);
    const value = masked && found !== undefined ? unmask(secrets, found) : found;
    options.observe?.(name, value);
    return value;
  };
}

/** The lookup of an entered step, which sees config as it was on entry. */
export function lookupAt(run: Run, place: Place, options: LookupOptions = {}): Lookup {
  return lookupIn(run, place.scope, { config: run.entry(place.path)?.config, ...options });
}

/** The subworkflow step whose frame holds a scope's inputs; none in the run's own file. */
export function callerOf(scope: Scope): Place | undefined {
  let { owner } = scope;
  while (owner && owner.node.type !== "subworkflow") owner = owner.scope.owner;
  return owner;
}

export function inputsOf(run: Run, scope: Scope): Values {
  const caller = callerOf(scope);
  return caller ? own(run.state.frames, caller.path)?.inputs ?? {} : run.state.inputs;
}

/** All that `${loop.*}` can name from a scope. */
export function loopValues(run: Run, scope: Scope): Values {
  const { owner, lane } = scope;
  if (!owner) return run.state.parent?.outer.loop ?? {};
  const outer = loopValues(run, owner.scope);
  if (owner.node.type !== "map") return outer;
  const item = run.entry(owner.path)?.items?.[Number(lane)] ?? null;
  return { ...outer, item, index: Number(lane), ...(owner.node.as && { [owner.node.as]: item }) };
}

/** All that `${steps.ID.*}` can name of one step, a dag's inner steps aside. */
export function stepValues(entry: Readonly<StepEntry> | undefined): Values {
  if (!entry) return {};
  const { outputs, status, visits, reason = null, worktree, branches } = entry;
  return {
    outputs,
    status,
    visits,
    reason,
    ...(worktree && { worktree: worktree.path, branch: worktree.branch }),
    ...(branches && { branches: branches as unknown as Values }),
  };
}

function resolve(run: Run, scope: Scope, name: string, options: LookupOptions): Json | undefined {
  const [root, ...keys] = name.split(".");
  switch (root) {
    case "inputs": {
      const inputs = inputsAt(run, scope, keys[0], options);
      // An optional input that was left out is empty, which is not the same as a name that means nothing.
      return own(scope.workflow.inputs, keys[0]) && !Object.hasOwn(inputs, keys[0])
        ? null
        : select(run, inputs, keys);
    }
    case "steps":
      return resolveStep(run, scope, keys, options);
    case "loop":
      return select(run, loopValues(run, scope), keys);
    case "config":
      // Never through a file: config is pasted into shell text as the author's own.
      return own(options.config, name) ?? select(undefined, scope.workflow.config, keys) ??
        select(undefined, run.world.config, keys);
    case "memory":
      return select(undefined, run.world.memory(), keys);
    case "run":
      return select(undefined, { slug: run.state.slug, dir: runFolder(run.state.slug) }, keys);
    case "env":
      if (scope.workflow.tier === "self-serve" || !run.plan.env.includes(keys.join("."))) return undefined;
      return options.expandEnv ? run.world.env(keys.join(".")) : `\${${name}}`;
  }
}

/** An input that cites the environment is stored unexpanded, so expanding it means asking the caller again. */
function inputsAt(run: Run, scope: Scope, name: string, { expandEnv }: LookupOptions): Values {
  const caller = expandEnv ? callerOf(scope) : undefined;
  if (caller?.node.type !== "subworkflow" || !run.state.frames[caller.path]?.deferred?.includes(name)) {
    return inputsOf(run, scope);
  }
  return { [name]: renderValue(caller.node.inputs![name], lookupAt(run, caller, { expandEnv })) };
}

function resolveStep(
  run: Run,
  from: Scope,
  [id, ...keys]: string[],
  options: LookupOptions,
): Json | undefined {
  let scope: Scope | undefined = from;
  while (scope && !findNode(scope.graph, id)) scope = scope.owner?.scope;
  if (!scope) return scopeInParent(run) && select(run, run.state.parent!.outer.steps, [id, ...keys]);

  let path = scope.prefix + id;
  for (; keys[0] === "steps" && keys.length > 2; keys = keys.slice(2)) path += `/${keys[1]}`;
  const values = stepValues(run.entry(path));
  if (options.provisional?.path === path) values.outputs = options.provisional.outputs;
  // Only a step that is done owes its outputs; those of any other are empty rather than missing.
  const value = select(run, values, keys);
  return values.status === "done" ? value : value ?? null;
}

/** Follows keys into a value. Given a run, it also reads through the path of a JSON file. */
export function select(run: Run | undefined, from: Json | undefined, keys: string[]): Json | undefined {
  let value = from;
  for (let index = 0; index < keys.length; index++) {
    if (run && typeof value === "string" && /\.json$/i.test(value)) {
      value = tryParseReported(run.world.files.read(value) ?? "");
    }
    let key = keys[index];
    // The last of nothing is empty rather than missing: a loop may have had no laps.
    if (Array.isArray(value) && !value.length && key === "-1") return null;
    // The maps of inputs and of outputs are no values, so there `length` is a name like any other.
    const measures = key === "length" && index === keys.length - 1 && keys[index - 1] !== "outputs";
    if (measures && typeof value === "string") value = [...value].length;
    else if (measures && Array.isArray(value)) value = value.length;
    else if (measures && index > 0 && isValues(value) && !Object.hasOwn(value, key)) {
      value = Object.keys(value).length;
    } else if (Array.isArray(value)) value = /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
    else if (isValues(value)) {
      // A key may have dots of its own, as the names of files and repositories do.
      while (!Object.hasOwn(value, key) && index + 1 < keys.length) key += `.${keys[++index]}`;
      value = own(value, key);
    } else return undefined;
  }
  return value;
}
