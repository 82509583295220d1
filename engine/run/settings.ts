/**
 * What the engine itself reads from `maestro.config.yaml`, and the limits that it keeps.
 *
 * @module
 */
import { isValues, type Json, own, type Values } from "../base/json.ts";
import type { Scope } from "./scope.ts";

const DEFAULT_LIMITS = {
  /** Attempts in one run. */
  steps: 250_000,
  /** How long one `maestro run` may take. */
  run_seconds: 86_400,
  /** Processes at once. */
  concurrency: 16,
  /** Workers in one action, so that it fits what a harness shows of a command's output. */
  wave: 50,
  /** What a run's workers may use before a person is asked. */
  tokens: Infinity,
};

export const MAX_ITEMS = 100_000;
export const MAX_CHILD_RUNS = 1_000;
/** Characters of JSON in one step's outputs. */
export const MAX_OUTPUTS_SIZE = 4 * 1024 * 1024;
export const MAX_REASON_SIZE = 4_000;

export function setting(config: Values, section: string, key: string): Json | undefined {
  const values = own(config, section);
  return isValues(values) ? own(values, key) ?? undefined : undefined;
}

export function limit(config: Values, name: keyof typeof DEFAULT_LIMITS): number {
  const value = setting(config, "limits", name);
  return typeof value === "number" && value > 0 ? value : DEFAULT_LIMITS[name];
}

/** A node's fallback: its file's `defaults`, then the project's. */
export function defaultOf(
  config: Values,
  scope: Scope,
  key: "model" | "agent" | "max_visits",
): Json | undefined {
  return scope.workflow.defaults[key] ?? setting(config, "defaults", key);
}

export const CLAUDE_MODEL = /^(?:haiku|sonnet|opus|fable|claude-.*)$/i;

export function aliasOf(config: Values, model: string): string {
  const aliases = setting(config, "models", "aliases");
  if (!isValues(aliases)) return model;
  const name = Object.keys(aliases).find((name) => name.toLowerCase() === model.toLowerCase());
  return String(own(aliases, model) || (name && aliases[name]) || model);
}

const SELF_SERVE_TOOLS = [
  "Read",
  "Write",
  "Edit",
  "Glob",
  "Grep",
  "read_file",
  "write_file",
  "ask_knowledge_base",
];

/** The tools that a step may use; `undefined` means any. */
export function toolsOf(
  config: Values,
  scope: Pick<Scope, "workflow">,
  wanted: string[] | undefined,
): string[] | undefined {
  if (scope.workflow.tier !== "self-serve") return wanted;
  const configured = setting(config, "self_serve", "tools");
  const ceiling = Array.isArray(configured) ? configured.map(String) : SELF_SERVE_TOOLS;
  const allowed = new Set(ceiling.map((tool) => tool.toLowerCase()));
  return wanted?.filter((tool) => allowed.has(tool.toLowerCase())) ?? ceiling;
}
