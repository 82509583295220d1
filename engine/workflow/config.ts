import { readDocument } from "./document/document.ts";
import { MaestroError } from "../base/errors.ts";
import { isValues, type Json, mapValues, type Values } from "../base/json.ts";
import { keySlips } from "../base/key_slips.ts";
import type { Finding } from "./problem.ts";
import { formatProblems } from "./problem_format.ts";
import {
  closed,
  expanding,
  type Fields,
  listOf,
  mapOf,
  numberIn,
  oneOf,
  optional,
  text,
} from "./schema/schema_parts.ts";
import { checkShape } from "./schema/shape.ts";
import { CONFIG_FILE } from "./sources.ts";
import { resolveScalars } from "./document/yaml_tags.ts";

/** Checks the keys that Maestro reads, and lets the author's own through unseen. */
function open<F extends Fields>(fields: F) {
  const schema = expanding(
    closed("the config", fields),
    (input) =>
      isValues(input)
        ? Object.fromEntries(Object.entries(input).filter(([key]) => Object.hasOwn(fields, key)))
        : input,
  );
  return { ...schema, fields };
}

const amount = numberIn("integer", 1, 1e9);

const CONFIG = open({
  defaults: optional(
    open({
      model: optional(text, "The model of agent steps."),
      agent: optional(text, "The role of agent steps."),
      max_visits: optional(amount, "How often a step may be entered."),
    }),
    "Settings below each workflow's own.",
  ),
  models: optional(
    open({
      default: optional(text, "The fallback model."),
      aliases: optional(mapOf(text), "Model names to replace."),
    }),
    "Which models to use.",
  ),
  memory: optional(
    open({ promote_threshold: optional(amount, "Distinct runs before a lesson is known.") }),
    "How lessons are learnt.",
  ),
  checkouts: optional(
    open({
      folder: optional(text, "Where checkouts are made. Default: .maestro-worktrees, beside the repository."),
      mode: optional(oneOf("worktree", "clone", "in-place"), "What kind of checkout workers get."),
    }),
    "Where isolated steps work.",
  ),
  self_serve: optional(
    closed("self_serve", { tools: optional(listOf(text), "The tool ceiling.") }),
    "Limits on workflows in .workflows/.",
  ),
  limits: optional(
    open({
      steps: optional(amount, "Attempts in one run."),
      run_seconds: optional(numberIn("number", 0.001, 1e9), "Seconds for one `maestro run`."),
      concurrency: optional(amount, "Processes at once."),
      wave: optional(amount, "Workers in one action."),
      tokens: optional(
        numberIn("integer", 1, 1e15),
        "Tokens that a run's workers use before a person is asked.",
      ),
    }),
    "Caps on a run.",
  ),
});

const SETTINGS = mapValues(
  CONFIG.fields,
  ({ schema }) => "fields" in schema ? Object.keys(schema.fields as Fields) : [],
);

/** Reads the tree of a config. A number that would print otherwise, such as `3.10`, stays as it was typed. */
export function readConfigTree(tree: unknown): { config: Values; findings: Finding[] } {
  const { value, findings } = checkShape(CONFIG, tree ?? {});
  if (!value) return { config: {}, findings };
  const config = resolveScalars(tree ?? {}, "text") as Values;
  for (const [section, settings] of Object.entries(value as Record<string, Values>)) {
    Object.assign(config[section] as Values, settings);
  }
  const slips = keySlips(config, SETTINGS);
  return {
    config,
    findings: slips.map((slip) => ({ level: "error", code: "unknown-key", atKey: true, ...slip })),
  };
}

/**
 * Reads `maestro.config.yaml`.
 *
 * @throws {MaestroError} If the text is not YAML, or a key that Maestro reads is mistyped or has a wrong value.
 */
export function parseConfig(source: string): Values {
  const document = readDocument(CONFIG_FILE, source);
  const { config, findings } = readConfigTree(document.tree);
  const problems = [...document.problems, ...findings.map(document.place)];
  if (!problems.length) return config;
  throw new MaestroError("setup", `Cannot read ${CONFIG_FILE}\n${formatProblems(problems)}`);
}

/** Each value of a config under its dotted key. */
export function settingsIn(config: Values, prefix = ""): [string, Json][] {
  return Object.entries(config).flatMap(([key, value]): [string, Json][] =>
    isValues(value) ? settingsIn(value, `${prefix}${key}.`) : [[prefix + key, value]]
  );
}
