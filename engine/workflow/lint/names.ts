import type { Placeholder } from "../templates/template.ts";

/** A placeholder's dotted name, with `undefined` for each segment that an inner placeholder computes. */
export type Segments = (string | undefined)[];

/** No name that an author can type holds this. */
const COMPUTED = "\0";

export function segmentsOf({ name }: Placeholder): Segments {
  const text = name.map((part) => typeof part === "string" ? part : COMPUTED).join("").trim();
  const segments = text.split(".");
  // An inner value may hold dots, so nothing after it has a known place either.
  const computed = segments.findIndex((segment) => segment.includes(COMPUTED));
  return computed < 0 ? segments : [...segments.slice(0, computed), undefined];
}

/** Whether the name is, or could be computed to be, one under `env`. */
export function mayReadEnv({ name }: Placeholder): boolean {
  const start = typeof name[0] === "string" ? name[0].trimStart() : "";
  const computed = name.some((part) => typeof part !== "string");
  return start.startsWith("env.") || (computed && "env.".startsWith(start));
}
