/**
 * All that the builder works out from the text of one workflow.
 *
 * @module
 */
import { isMap, isScalar, type Node, parseDocument } from "yaml";
import { lint } from "../../../engine/workflow/compile.ts";
import { detectDialect, translate } from "../../../engine/workflow/dialects/mod.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { isValues, type Values } from "../../../engine/base/json.ts";
import { compose } from "../../../engine/workflow/overlays/compose.ts";
import { readOverlays } from "../../../engine/workflow/overlays/overlay.ts";
import type { Dialect } from "../../../engine/workflow/plan.ts";
import type { DocumentPath, Problem } from "../../../engine/workflow/problem.ts";
import type { Sources } from "../../../engine/workflow/sources.ts";
import { resolveScalars } from "../../../engine/workflow/document/yaml_tags.ts";
import { listOf } from "../../diagram/diagram.ts";
import { pathOf, tracksAt } from "../../diagram/levels.ts";
import { valueAsTyped } from "../../edit/spelling.ts";
import { endOf, nodeAt } from "../../edit/splice.ts";

export interface Range {
  from: number;
  to: number;
}

export class Analysis {
  readonly text: string;
  readonly dialect: Dialect;
  /** The files of the overlays that extend it. */
  readonly overlays: string[];
  /** In the native language, with its overlays applied; `undefined` while the text cannot be read. */
  readonly document?: Values;
  /** Those of the workflows that it calls too. */
  readonly problems: Problem[];
  #origin = (path: DocumentPath): DocumentPath => path;
  #tree?: Node | null;
  #lineStarts?: number[];

  constructor(readonly file: string, readonly sources: Sources) {
    const written = readDocument(file, sources.read(file) ?? "");
    const { text, tree } = written;
    const value = valueAsTyped(written);
    this.text = text;
    this.problems = lint(file, sources);
    this.dialect = detectDialect(value ?? null);
    if (this.dialect === "native") {
      this.document = value === null ? {} : isValues(value) ? value : undefined;
    } else {
      // A skill that is not installed is a problem to show on its step, not a reason to draw nothing.
      const read = (path: string): string | undefined =>
        sources.read(path) ?? (path.endsWith("/SKILL.md") ? "" : undefined);
      const translation = translate(this.dialect, tree, { ...sources, read });
      const translated = resolveScalars(translation.document, "value") as Values;

      this.document = listOf(translated.nodes).length ? translated : undefined;
      this.#origin = (path) => translation.origin(path);
    }

    const overlays = readOverlays(sources).filter(({ target }) => target === file);
    this.overlays = overlays.map(({ document }) => document.file);
    if (!overlays.length || !this.document) return;
    const composition = compose(written, overlays, this.document);
    for (const [step, overlay] of composition.marks) Object.assign(step, { overlay });
    this.document = resolveScalars(composition.tree, "text") as Values;
    const inDialect = this.#origin;
    this.#origin = (path) => {
      const origin = composition.originOf(path);
      return origin.document === written ? inDialect(origin.path) : [];
    };
  }

  /** Whether the canvas and forms may change the text. They need it native, strictly YAML and not overlaid. */
  get editable(): boolean {
    return this.dialect === "native" && this.document !== undefined && !this.overlays.length &&
      !this.problemsIn([]).some(({ code }) => code === "loose-yaml");
  }

  /** Where a part of `document` stands in the text, from its key on. */
  rangeOf(path: DocumentPath): Range | undefined {
    this.#tree ??= parseDocument(this.text).contents;
    const written = this.#origin(path);
    const parent = nodeAt(this.#tree, written.slice(0, -1));
    const pair = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === written.at(-1))
      : undefined;
    const first = (pair?.key ?? nodeAt(this.#tree, written)) as Node | undefined;
    return first && written.length
      ? { from: first.range![0], to: endOf(this.text, pair ?? first) }
      : undefined;
  }

  rangeOfProblem({ line, column, length }: Problem): Range {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    const from = Math.min((this.#lineStarts[line - 1] ?? Infinity) + column - 1, this.text.length);
    return { from, to: Math.min(from + length, this.text.length) };
  }

  /** The problems in a part of `document`; with an empty path, all of this file's. */
  problemsIn(path: DocumentPath): Problem[] {
    const own = this.problems.filter(({ file }) => file === this.file);
    if (!path.length || !own.length) return own;
    const range = this.rangeOf(path);
    return range ? own.filter((problem) => covers(range, this.rangeOfProblem(problem).from)) : [];
  }

  /** The path of the innermost step on the line of an offset; empty when there is none. */
  stepAt(offset: number, level: DocumentPath = []): DocumentPath {
    const { text } = this;
    const lead = /^[\s-]*/.exec(text.slice(offset, text.indexOf("\n", offset)))![0].length;
    const steps = tracksAt(this.document ?? {}, level).flatMap((track) => track.steps);
    const found = steps.map(({ key }) => pathOf(key)).find((path) =>
      covers(this.rangeOf(path), offset + lead)
    );
    return found ? this.stepAt(offset, found) : level;
  }
}

function covers(range: Range | undefined, offset: number): boolean {
  return range !== undefined && range.from <= offset && offset <= range.to;
}
