import { type Json, mapStrings } from "../workflow/json.ts";
import type { Plan } from "../workflow/plan.ts";
import type { World } from "./world.ts";

/** Shorter values, such as `1` or `on`, are no secret, and replacing them would garble results. */
const SHORTEST_SECRET = 4;

interface Setting {
  plan: Plan;
  world: World;
}

/** Replaces the value of each variable that the workflow reads with its placeholder. */
export function redactText({ plan, world }: Setting, text: string): string {
  const secrets = plan.env
    .map((name) => ({ name, value: world.env(name)?.trim() ?? "" }))
    .filter(({ value }) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.value.length - a.value.length);
  return secrets.reduce((rest, { name, value }) => rest.replaceAll(value, () => `\${env.${name}}`), text);
}

/** Redacts whatever comes in from outside, before it can reach the state. */
export function redact<T extends Json>(setting: Setting, value: T): T {
  return setting.plan.env.length ? mapStrings(value, (text) => redactText(setting, text)) as T : value;
}
