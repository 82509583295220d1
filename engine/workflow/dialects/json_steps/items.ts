import type { Json, Values } from "../../../base/json.ts";
import type { DocumentPath } from "../../problem.ts";
import { isPattern } from "./fnmatch.ts";
import type { FieldsOf } from "./schema.ts";
import type { PlaceholderScope } from "./scope.ts";

/** A native `over`, or else the arguments of an `expand` step that lists the items first. */
export type MapItems = ({ over: Json } | { expand: Json }) & { isFile: boolean };

/** Translates each map's `over`. */
export class ItemSources {
  /** What earlier maps write for each item, as `expand` takes it under `except`. */
  readonly #written: { path: string; failures: string }[] = [];

  /** Notes the files that a map writes. `item` is the native name of its item. */
  wrote(mapId: string, item: string, paths: string[]): void {
    for (const template of paths) {
      const path = template.replaceAll(`\${${item}}`, "{item}");
      if (path === template || /\$\{(?:loop|steps)\./.test(path)) continue;
      this.#written.push({ path, failures: `\${steps.${mapId}.outputs.failures}` });
    }
  }

  /** Globs for the files that a map writes. */
  filesOf(mapId: string): string[] {
    return this.#written.filter(({ failures }) => failures.includes(`steps.${mapId}.`))
      .map(({ path }) => path.replaceAll("{item}", "**/*"));
  }

  of(over: FieldsOf<"map">["over"], path: DocumentPath, scope: PlaceholderScope): MapItems {
    if (Array.isArray(over)) return { over: scope.value(over, path), isFile: false };
    if (typeof over !== "string") return { expand: scope.value(over, path), isFile: false };

    const pieces = scope.patternPieces(over, path);
    const value = scope.template(pieces);
    const [lone] = pieces.length === 1 ? pieces : [];
    if (typeof lone === "object") {
      const [, name, field] = /^\{\s*steps\.([^.]+)\.([^.\s]+)\s*\}$/.exec(over) ?? [];
      const isList = Array.isArray(scope.configAt(lone.name)) || scope.step(name)?.lists?.includes(field);
      if (isList) return { over: value, isFile: false };
    }
    // An item that failed its check leaves its file behind, and no later map may act on that.
    const except = this.#written.filter((written) => mayOverlap(written.path, value));
    if (!except.length && pieces.some((piece) => typeof piece === "string" && isPattern(piece))) {
      return { over: scope.glob(pieces), isFile: true };
    }
    const expand: Values = except.length ? { value, except } : { value };
    return { expand, isFile: true };
  }
}

/** Judged by the text before the first wildcard or placeholder. */
function mayOverlap(...patterns: [string, string]): boolean {
  const [a, b] = patterns.map((pattern) => pattern.split(/[$*?[{]/, 1)[0]);
  return a.startsWith(b) || b.startsWith(a);
}
