import type { Template } from "../workflow/plan.ts";
import { type Lookup, nameOf, parseTemplate, renderValue, toText } from "../workflow/templates/template.ts";
import { escapeGlob, hasWildcard } from "../workflow/wildcard.ts";
import type { Files } from "./world.ts";

/** The paths that a template names: one, or several when a lone placeholder holds a list. */
export function renderPaths(template: Template, lookup: Lookup): string[] {
  return [renderValue(template, lookup)].flat().map(toText).filter(Boolean);
}

/** The paths that a template names or, when its author wrote a wildcard, matches. */
export function expandPaths(files: Files, template: Template, lookup: Lookup): string[] {
  if (!hasWildcard(template)) return renderPaths(template, lookup);
  const parts = parseTemplate(template).map((part) =>
    typeof part === "string" ? part : escapeGlob(toText(lookup(nameOf(part, lookup))))
  );
  return files.glob(parts.join(""));
}

/** The hash of each path that is a file. */
export function hashFiles(files: Files, paths: string[]): Record<string, string> {
  const hashes: Record<string, string> = {};
  for (const path of paths) {
    const hash = files.hash(path);
    if (hash) hashes[path] = hash;
  }
  return hashes;
}

/** The paths whose hash is not the same on both sides. */
export function differingPaths(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}
