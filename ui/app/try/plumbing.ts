/**
 * Built-ins that cannot run in the page. Most are plumbing, and get a made-up reply unasked. One that gives a
 * verdict waits for the person.
 *
 * @module
 */
import { isValues, type Json, mapValues, own, type Values } from "../../../engine/base/json.ts";
import { lookupAt } from "../../../engine/run/lookup.ts";
import { locate } from "../../../engine/run/scope.ts";
import { builtinCallOf } from "../../../engine/run/tasks/launch.ts";
import { hasType } from "../../../engine/run/tasks/outputs.ts";
import { declaredOutputs } from "../../../engine/simulation/builtins.ts";
import type { Reply } from "../../../engine/simulation/reply.ts";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import { layoutOf } from "../../../engine/simulation/sites.ts";
import { same } from "../../edit/changes.ts";

/** Outputs that hand on the argument or input of their name, and that let every script which waits on them run. */
export function plumbingOutputs(simulation: Simulation, step: string, given: Values = {}): Values {
  const { run, builtins } = simulation;
  const place = locate(run, step);
  const { node, scope } = place;
  const declared = declaredOutputs(builtins, node);
  const { args } = builtinCallOf(run, step);
  const echoed = Object.entries(declared).flatMap(([name, type]) => {
    const value = own(args, name) ||
      (own(scope.workflow.inputs, name) && lookupAt(run, place)(`inputs.${name}`));
    return value && hasType(value, type) && !Object.hasOwn(given, name) ? [[name, value]] : [];
  });
  const switches = layoutOf(run.plan).sites
    .filter(({ node, region }) => node.type === "script" && region.workflow === scope.workflow)
    .flatMap(({ node }) => node.when ?? []).map((when) => /^\$\{[^{}]*\.([\w-]+)\}$/.exec(when)?.[1]);
  const switchedOn = (value: Json, name: string, isFlag = false): Json => {
    if (Array.isArray(value)) return value.map((item) => switchedOn(item, ""));
    if (isValues(value)) return mapValues(value, (inner, key) => switchedOn(inner, key));
    // An item's name is shown to the person, so it is never a flag.
    const isWanted = switches.includes(name) || (name === "name" && !isFlag);
    return (value === false || value === "") && isWanted ? isFlag || `made-up-${name}` : value;
  };
  const switched = Object.entries(simulation.madeUpOutputs(step, given)).flatMap(([name, value]) => {
    const on = switchedOn(value, name, declared[name] === "boolean");
    return same(on, value) ? [] : [[name, on]];
  });
  return Object.fromEntries([...Object.entries(given), ...switched, ...echoed]);
}

/** The scripts beside or below a step whose last run failed. */
export function failedAround({ run }: Simulation, step: string): string[] {
  const scope = step.slice(0, step.lastIndexOf("/") + 1);
  return Object.keys(run.state.steps).filter((path) => {
    const { node_type, status } = run.entry(path)!;
    return path.startsWith(scope) && node_type === "script" && status === "failed";
  });
}

/**
 * The outputs by which a built-in judges: those with a list of values and, once a script has failed, the flags that
 * the happy path had to raise.
 */
export function verdictsOf(simulation: Simulation, step: string, offered: Reply): string[] {
  if (simulation.needOf(step) !== "builtin" || offered.real) return [];
  const declared = declaredOutputs(simulation.builtins, locate(simulation.run, step).node);
  const isRaised = (name: string): boolean =>
    own(offered.outputs, name) === true && failedAround(simulation, step).length > 0;
  return Object.keys(declared).filter((name) => Array.isArray(declared[name]) || isRaised(name));
}

/** The verdicts that are not offered, since the happy path's would hide a failure. */
export function openVerdicts(simulation: Simulation, step: string, offered: Reply): string[] {
  const verdicts = verdictsOf(simulation, step, offered);
  return verdicts.length && failedAround(simulation, step).length ? verdicts : [];
}
