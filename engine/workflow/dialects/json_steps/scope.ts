import { isValues, type Json, own, type Values } from "../../../base/json.ts";
import { projectPath } from "../../../base/paths.ts";
import type { DocumentPath } from "../../problem.ts";
import { nearest } from "../../../base/suggest.ts";
import { escapeTemplate } from "../../templates/template.ts";
import { quoteAll } from "../../../base/text.ts";
import type { Draft } from "../draft.ts";
import { rewriteStrings } from "../rewrite.ts";
import { fromFnmatch, isPattern, relativePath } from "./fnmatch.ts";

/** Braces around anything but a dotted name, such as `{a, b}` or JSON, are plain text. */
const REFERENCE = /\{\s*([\p{L}_][\p{L}\p{N}_-]*(?:\.[\p{L}\p{N}_-]+)*)\s*\}/gu;

/** Right before a placeholder, a `$` would escape it. So it is read from a config value of this name. */
const DOLLAR = "dollar_sign";

/** Text, or the native name of a value. */
export type Piece = string | { name: string };

/** A named step that later ones may read. */
export interface Readable {
  id: string;
  /** The native output behind each field. */
  fields: Map<string, string>;
  /** The fields that are known to hold lists. */
  lists?: string[];
}

/** The variable of the map that a step is in. */
export interface Item {
  variable: string;
  /** Its native name. */
  name: string;
  isFile: boolean;
  /** The `name` of the map. */
  map?: string;
}

/** The names that `{...}` can use at one point in a workflow, and their translation. */
export class PlaceholderScope {
  readonly #steps = new Map<string, Readable>();

  constructor(
    readonly draft: Draft,
    /** The native document's, which gains a value when a `$` needs one. */
    readonly config: Values,
    /** Native config is never read through, so a first step passes on the JSON files that it names. */
    readonly configFiles: { id?: string; paths: string[] } = { paths: [] },
    readonly item?: Item,
    readonly outer?: PlaceholderScope,
  ) {}

  /** The scope of a map's steps. */
  within(item: Item): PlaceholderScope {
    return new PlaceholderScope(this.draft, this.config, this.configFiles, item, this);
  }

  declare(name: string, step: Readable, path: DocumentPath): void {
    if (this.#steps.has(name)) this.draft.error("duplicate-id", `Another step is also named "${name}"`, path);
    this.#steps.set(name, step);
  }

  step(name: string): Readable | undefined {
    return this.#steps.get(name) ?? this.outer?.step(name);
  }

  /** What `config` holds under a native name; `undefined` for any other name. */
  configAt(name: string): Json | undefined {
    const [root, ...keys] = name.split(".");
    if (root !== "config") return;
    return keys.reduce<Json | undefined>((value, key) => fieldOf(value, key), this.config);
  }

  /** Splits text at its references. In `shell` text, `${NAME}` belongs to the shell unless `NAME` is ours. */
  pieces(text: string, path: DocumentPath, shell = false): Piece[] {
    const roots = ["config", "inputs", "steps", ...this.item ? [this.item.variable] : []];
    const pieces: Piece[] = [];
    let literal = "";
    let position = 0;
    for (const { 0: source, 1: reference, index } of text.matchAll(REFERENCE)) {
      literal += text.slice(position, index);
      position = index + source.length;
      const [root, ...keys] = reference.split(".");
      const refuse = (reason: string, suggestion?: string): undefined =>
        this.draft.error("placeholder", `Cannot read ${source}: ${reason}`, path, {
          needle: source,
          suggestion,
        });
      if (roots.includes(root)) {
        const name = this.#nativeName(root, keys, refuse);
        if (name === "config") literal += JSON.stringify(this.config);
        else if (name) {
          pieces.push(literal, { name });
          literal = "";
        }
      } else if (text[index - 1] === "{" && text[position] === "}") literal += source.slice(1, -1);
      else if (shell && text[index - 1] === "$") literal += source;
      else {refuse(
          `"${root}" is none of ${quoteAll(roots)}. For plain braces write {${source}}`,
          nearest(root, roots),
        );}
    }
    return [...pieces, literal + text.slice(position)].filter(Boolean);
  }

  #nativeName(
    root: string,
    keys: string[],
    refuse: (reason: string, meant?: string) => undefined,
  ): string | undefined {
    if (root === "inputs") {
      return keys.length ? ["inputs", ...keys].join(".") : refuse("name one input, as in {inputs.NAME}");
    }
    if (root === "config") {
      let value: Json = this.config;
      for (const [depth, key] of keys.entries()) {
        if (typeof value === "string" && /\.json$/i.test(value)) {
          return this.#inFile(value, keys.slice(depth));
        }
        const field = fieldOf(value, key);
        if (field === undefined) {
          return refuse(`"config" has no "${key}"`, nearest(key, isValues(value) ? Object.keys(value) : []));
        }
        value = field;
      }
      return ["config", ...keys].join(".");
    }
    if (root !== "steps") return [this.item!.name, ...keys].join(".");

    const [name, field, ...rest] = keys;
    if (!field) return refuse("write {steps.NAME.FIELD}");
    const step = this.step(name);
    if (!step) return refuse(`no earlier step is named "${name}"`, nearest(name, this.#steps.keys()));
    const output = step.fields.get(field);
    if (output) return ["steps", step.id, "outputs", output, ...rest].join(".");
    return refuse(`step "${name}" has no "${field}" among its "outputs"`, nearest(field, step.fields.keys()));
  }

  #inFile(path: string, keys: string[]): string {
    const files = this.configFiles;
    files.id ??= this.draft.newId("config-files");
    if (!files.paths.includes(path)) files.paths.push(path);
    return ["steps", files.id, "outputs", "paths", files.paths.indexOf(path), ...keys].join(".");
  }

  template(pieces: Piece[]): string {
    return pieces.map((piece, index) => {
      if (typeof piece !== "string") return `\${${piece.name}}`;
      if (!piece.endsWith("$") || index === pieces.length - 1) return escapeTemplate(piece);
      this.config[DOLLAR] = "$";
      return escapeTemplate(piece).replace(
        /(?<!\$)\$+$/,
        (signs) => `\${config.${DOLLAR}}`.repeat(signs.length),
      );
    }).join("");
  }

  text(text: string, path: DocumentPath, shell = false): string {
    return this.template(this.pieces(text, path, shell));
  }

  value(value: Json, path: DocumentPath): Json {
    return rewriteStrings(value, path, (text, at) => this.text(text, at));
  }

  /** One file's path. */
  path(text: string, path: DocumentPath): string {
    if (projectPath(relativePath(text)) === undefined) {
      this.draft.error("path", `"${text}" is outside the project: give a path inside it`, path);
    }
    return this.text(relativePath(text), path);
  }

  /** The pieces of a pattern. Text from `config` is the author's own, so its wildcards count. */
  patternPieces(text: string, path: DocumentPath): Piece[] {
    const pieces: Piece[] = [];
    for (const piece of this.pieces(text, path)) {
      const known = typeof piece === "string" ? piece : this.configAt(piece.name);
      if (typeof known !== "string") pieces.push(piece);
      else if (typeof pieces.at(-1) === "string") pieces[pieces.length - 1] += known;
      else pieces.push(pieces.length ? known : relativePath(known));
    }
    return pieces;
  }

  /** A native glob, or a plain path where there is no wildcard. */
  glob(pieces: Piece[]): string {
    if (!pieces.some((piece) => typeof piece === "string" && (isPattern(piece) || /[[{]/.test(piece)))) {
      return this.template(pieces);
    }
    return this.template(
      pieces.map((piece, index) =>
        typeof piece === "string" ? fromFnmatch(piece, index === 0, index === pieces.length - 1) : piece
      ),
    );
  }
}

function fieldOf(value: Json | undefined, key: string): Json | undefined {
  return Array.isArray(value) ? value[Number(key)] : isValues(value) ? own(value, key) : undefined;
}
