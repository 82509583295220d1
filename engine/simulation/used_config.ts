import type { Values } from "../base/json.ts";
import type { Plan } from "../workflow/plan.ts";

/** The sections that the engine reads or the workflows cite. A scenario needs no others, and should not copy them. */
export function configUsedBy({ files }: Plan, config: Values): Values {
  const sources = Object.values(files).map(({ source }) => source).join("\n");
  const isUsed = (key: string): boolean =>
    ["defaults", "models", "self_serve"].includes(key) || sources.includes(`config.${key}`) ||
    sources.includes("config.${");
  return Object.fromEntries(Object.entries(config).filter(([key]) => isUsed(key)));
}
