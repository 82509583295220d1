import type { State } from "../run/state.ts";

/** `state.yaml`: JSON, and so YAML too, with a line for each step so that diffs and merges stay small. */
export function formatSnapshot(state: State): string {
  const fields = Object.entries(state).map(([key, value]) => {
    const lines = key === "steps" || key === "frames"
      ? Object.keys(value).map((path) => `${JSON.stringify(path)}: ${JSON.stringify(value[path])}`)
      : key === "gates" || key === "notes"
      ? value.map((item: unknown) => JSON.stringify(item))
      : [];
    if (!lines.length) return `"${key}": ${JSON.stringify(value)}`;
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    return `"${key}": ${open}\n  ${lines.join(",\n  ")}\n${close}`;
  });
  return `{\n${fields.join(",\n")}\n}\n`;
}
