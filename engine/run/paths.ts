import type { Template } from "../workflow/plan.ts";
import {
  type Lookup,
  nameOf,
  parseTemplate,
  renderText,
  renderValue,
  toText,
} from "../workflow/templates/template.ts";
import { escapeGlob, hasWildcard } from "../workflow/wildcard.ts";
import { SECRET_FAULT } from "./secrets.ts";
import type { Files } from "./world.ts";

/** The paths that a template names: one, or several when a lone placeholder holds a list. */
export function renderPaths(template: Template, lookup: Lookup): string[] {
  return [renderValue(template, lookup)].flat().map(toText).filter(Boolean);
}

/** The paths that a template names or, when its author wrote a wildcard, matches. */
export function expandPaths(files: Files, template: Template, lookup: Lookup, whole = false): string[] {
  if (!hasWildcard(template)) return renderPaths(template, lookup);
  const parts = parseTemplate(template).map((part) =>
    typeof part === "string" ? part : escapeGlob(toText(lookup(nameOf(part, lookup))))
  );
  return files.glob(parts.join("").replace(/\/$/, whole ? "/**" : "/"), whole);
}

/**
 * All that some templates stand for in `show` and `cache`, where to overlook a file is to approve or skip wrongly.
 * A folder means all that is in it. One that holds nothing, like a glob that matches nothing, stands for itself.
 */
export function coveredPaths(files: Files, templates: Template[], lookup: Lookup): string[] {
  return templates.flatMap((template) => {
    const paths = expandPaths(files, template, lookup, true);
    if (hasWildcard(template)) return paths.length ? paths : [renderText(template, lookup)];
    return paths.flatMap((path) => {
      if (files.kind(path) !== "directory") return [path];
      const folder = path.replace(/(?<=.)\/+$/, "");
      const inside = files.walk?.(folder) ?? files.glob(`${escapeGlob(folder)}/**`, true);
      return inside.length ? inside : [path];
    });
  });
}

/** Differs whenever what is at a path does. For anything but a regular file, it starts with the `FileKind`. */
export function fingerprintOf(files: Files, path: string): string {
  return files.fingerprint?.(path) ?? files.hash(path) ?? files.kind(path);
}

/** Whether a value of a gate's `shown` is the hash of a file, rather than the fingerprint of something else. */
export function wasShown(value: string): boolean {
  return /^[\da-f]{16}/.test(value);
}

export function describeGap(fingerprint: string): string {
  const [kind, link] = fingerprint.split(" ");
  if (kind === "directory") return link ? "links to a folder that is shown already" : "is an empty folder";
  return { missing: "is missing", outside: "leads out of the project", secret: SECRET_FAULT }[kind] ??
    "is not a regular file";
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
