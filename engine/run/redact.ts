/**
 * Keeps the values of the variables that a workflow cites out of the state.
 *
 * A value is stored as its placeholder and a mark. Incoming text is stripped of that mark, so only what was
 * redacted here is ever turned back, and a step that reports the text `${env.X}` gains nothing by it.
 *
 * @module
 */
import { type Json, mapStrings } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";
import type { World } from "./world.ts";

/** A word joiner, which shows as nothing. */
const MARK = "\u2060";
/** Shorter values, such as `1` or `on`, are no secret. */
const SHORTEST_SECRET = 4;
/** A shorter value, such as `prod`, is replaced only as a whole word: it may be part of any other. */
const SHORTEST_UNIQUE = 12;

interface Setting {
  plan: Plan;
  world: World;
}

export function redactText({ plan, world }: Setting, text: string): string {
  const names = new Map(plan.env.map((name) => [world.env(name)?.trim() ?? "", name]));
  const patterns = [...names.keys()].filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .map((value) => {
      const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      return value.length < SHORTEST_UNIQUE ? `(?<![a-zA-Z0-9])${literal}(?![a-zA-Z0-9])` : literal;
    });
  const plain = text.replaceAll(MARK, "");
  if (!patterns.length) return plain;
  return plain.replace(new RegExp(patterns.join("|"), "g"), (value) => `\${env.${names.get(value)}}${MARK}`);
}

/** Redacts whatever comes in from outside, before it can reach the state. */
export function redact<T extends Json>(setting: Setting, value: T): T {
  return setting.plan.env.length ? mapStrings(value, (text) => redactText(setting, text)) as T : value;
}

/** A stored value as it was reported, for a condition to compare or a script to get. */
export function unredact({ plan, world }: Setting, value: Json): Json {
  if (!plan.env.length) return value;
  return mapStrings(value, (text) =>
    text.replace(
      /\$\{env\.([^{}]+)\}\u2060/g,
      (stored, name) => (plan.env.includes(name) ? world.env(name)?.trim() : undefined) ?? stored,
    ));
}
