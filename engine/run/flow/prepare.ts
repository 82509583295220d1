/**
 * Fixes, as a leaf step is entered, all that must not drift while it is open.
 *
 * @module
 */
import { describeError, MaestroError } from "../../base/errors.ts";
import type { Values } from "../../base/json.ts";
import { DEFAULTS, type GateNode, isTask } from "../../workflow/plan.ts";
import { type Lookup, renderValue, toText } from "../../workflow/templates/template.ts";
import { argumentsOf, workKey } from "./cache.ts";
import { openInterview } from "../questions/interview.ts";
import { aliased } from "../aliases.ts";
import { lookupAt, lookupIn } from "../lookup.ts";
import { coveredPaths, fingerprintOf, hashFiles, renderPaths } from "../paths.ts";
import type { Run } from "../run.ts";
import type { Place, Scope } from "../scope.ts";
import { aliasOf, CLAUDE_MODEL, defaultOf, setting } from "../settings.ts";
import type { StepEntry } from "../state.ts";

/** A lookup for the keys in which a missing value is an error rather than empty text. */
export function strictly(lookup: Lookup, key: string): Lookup {
  return (name) => {
    const value = lookup(name);
    if (value === undefined || value === null) {
      throw new MaestroError("transition", `"${key}" cites \${${name}}, which has no value`);
    }
    return value;
  };
}

export function maxVisitsOf(run: Run, { node, scope }: Place): number {
  const cap = node.max_visits ?? defaultOf(run.world.config, scope, "max_visits") ?? DEFAULTS.maxVisits;
  const text = toText(renderValue(cap, strictly(lookupIn(run, scope), "max_visits")));
  if (/^\s*[1-9]\d*\s*$/.test(text)) return Number(text);
  throw new MaestroError("transition", `"max_visits" must be a whole number above 0, not "${text}"`);
}

/** The model that a step runs on, after defaults and aliases. */
export function modelOf(
  run: Run,
  scope: Scope,
  wanted: string | undefined,
  lookup: Lookup,
): Pick<StepEntry, "claude_model"> & { model: string } {
  const { config } = run.world;
  const model = wanted || defaultOf(config, scope, "model") || setting(config, "models", "default") ||
    DEFAULTS.model;
  const named = toText(renderValue(model, strictly(lookup, "model")));
  const alias = aliasOf(config, named);
  return {
    model: alias,
    ...(CLAUDE_MODEL.test(named) && !/claude|haiku|sonnet|opus|fable/i.test(alias) &&
      { claude_model: named }),
  };
}

export function filesShown(run: Run, place: Place<GateNode>): Record<string, string> {
  const { files } = run.world;
  const lookup = lookupAt(run, place);
  const { show = [], show_if_present = [] } = place.node;
  const present = coveredPaths(files, show_if_present, lookup).filter((path) => files.hash(path));
  const paths = [...coveredPaths(files, show, lookup), ...present];
  return Object.fromEntries(paths.map((path) => [path, files.hash(path) ?? fingerprintOf(files, path)]));
}

/**
 * Records what the step uses of config, and resolves its strict keys. One that cannot be resolved leaves the
 * step open but `unresolved`, so the result that led here is kept and a later call can try again.
 *
 * @returns The names that had no value.
 */
export function prepare(run: Run, place: Place): string[] {
  const { node, path } = place;
  const entry = run.edit(path);
  const missing: string[] = [];
  const config: Values = {};
  const lookup = lookupIn(run, place.scope, {
    observe(name, value) {
      if (value === undefined || (name.startsWith("env.") && run.world.env(name.slice(4)) === undefined)) {
        missing.push(name);
      } else if (name.startsWith("config.")) config[name] = value;
    },
  });
  delete entry.config;
  renderValue(argumentsOf(node), lookup);
  const missed = [...missing];
  for (const check of isTask(node) && node.checks || []) renderValue(check.with, lookup);
  try {
    maxVisitsOf(run, place);
    resolveStrictKeys(run, place, lookup);
    delete entry.unresolved;
  } catch (error) {
    if (!(error instanceof MaestroError)) throw error;
    entry.unresolved = describeError(error);
    missed.push(...missing);
  }
  if (Object.keys(config).length) entry.config = config;
  if (isTask(node) && node.cache) entry.cache_key = workKey(run, { ...place, node });
  return missed;
}

function resolveStrictKeys(run: Run, place: Place, lookup: Lookup): void {
  const { node, scope, path } = place;
  const entry = run.edit(path);
  if ("artifact" in node && node.artifact) {
    entry.artifact = [node.artifact].flat().flatMap((template) =>
      renderPaths(template, strictly(lookup, "artifact"))
    );
  }
  if ((node.type === "agent" || node.type === "interview") && node.skill) {
    entry.skill = aliased(place, "skill", toText(renderValue(node.skill, strictly(lookup, "skill"))));
  }
  if (node.type === "agent") {
    entry.execution = node.execution ?? "worker";
    delete entry.claude_model;
    Object.assign(entry, modelOf(run, scope, node.model, lookup));
    // Kept across retries: proof is measured from the start of the visit.
    if (entry.artifact) entry.baseline ??= hashFiles(run.world.files, entry.artifact);
  }
  if (node.type === "gate" && (node.show || node.show_if_present)) {
    entry.shown = filesShown(run, { ...place, node });
  }
  if (node.type === "interview") entry.interview = openInterview(run, { ...place, node }, lookup);
}
