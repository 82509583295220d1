/**
 * All that the builder works out from the text of one workflow.
 *
 * @module
 */
import { proveGuarantees } from "../../../engine/simulation/guarantees.ts";
import { compile } from "../../../engine/workflow/compile.ts";
import { detectDialect, translate } from "../../../engine/workflow/dialects/mod.ts";
import { type Document, readDocument } from "../../../engine/workflow/document/document.ts";
import { isValues, type Values } from "../../../engine/base/json.ts";
import { normalizeText } from "../../../engine/base/text.ts";
import { compose, type Composition } from "../../../engine/workflow/overlays/compose.ts";
import { type Overlay, readOverlay, readOverlays } from "../../../engine/workflow/overlays/overlay.ts";
import type { Dialect, Plan } from "../../../engine/workflow/plan.ts";
import type { DocumentPath, Problem } from "../../../engine/workflow/problem.ts";
import type { Sources } from "../../../engine/workflow/sources.ts";
import { resolveScalars } from "../../../engine/workflow/document/yaml_tags.ts";
import { asList } from "../../diagram/diagram.ts";
import { mapAt, stepsIn } from "../../diagram/levels.ts";
import { valueAsTyped } from "../../edit/spelling.ts";
import { type Range, SourceText } from "./source_text.ts";

export class Analysis {
  readonly dialect: Dialect;
  /** In the native language; `undefined` while the text cannot be read. While an overlay is edited, all apply. */
  readonly document?: Values;
  /** Those of the workflows that it calls too. */
  problems: Problem[];
  /** Until its guarantees have been tried. */
  #unproved?: Plan;
  readonly #written: Document;
  readonly #native?: Values;
  readonly #overlays: Overlay[];
  readonly #composition?: Composition;
  readonly #texts = new Map<string, SourceText>();
  #pathInDialect = (path: DocumentPath): DocumentPath => path;

  /** @param edited The file that edits go to: the workflow's own, or an overlay. `sources` must have it. */
  constructor(readonly file: string, readonly sources: Sources, readonly edited = file) {
    this.#written = readDocument(file, sources.read(file) ?? "");
    const value = valueAsTyped(this.#written);
    const { plan, problems } = compile(file, sources);
    this.problems = problems;
    if (Object.values(plan?.files ?? {}).some(({ guarantees }) => guarantees?.length)) this.#unproved = plan;
    this.dialect = detectDialect(value ?? null);
    if (this.dialect === "native") {
      this.#native = value === null ? {} : isValues(value) ? value : undefined;
    } else {
      // A skill that is not installed is a problem to show on its step, not a reason to draw nothing.
      const read = (path: string): string | undefined =>
        sources.read(path) ?? (path.endsWith("/SKILL.md") ? "" : undefined);
      const translation = translate(this.dialect, this.#written.tree, { ...sources, read });
      const translated = resolveScalars(translation.document, "value") as Values;

      this.#native = asList(translated.nodes).length ? translated : undefined;
      this.#pathInDialect = (path) => translation.origin(path);
    }

    this.document = this.#native;
    this.#overlays = readOverlays(sources).filter(({ target }) => target === file);
    if (!this.inOverlay || !this.#native) return;
    this.#composition = compose(this.#written, this.#overlays, this.#native);
    for (const [step, overlay] of this.#composition.marks) Object.assign(step, { overlay });
    this.document = resolveScalars(this.#composition.tree, "text") as Values;
  }

  get awaitsProof(): boolean {
    return this.#unproved !== undefined;
  }

  /** Adds a problem for each guarantee that does not hold. */
  prove(): void {
    if (this.#unproved) this.problems = [...this.problems, ...proveGuarantees(this.#unproved, this.sources)];
    this.#unproved = undefined;
  }

  get inOverlay(): boolean {
    return this.edited !== this.file;
  }

  /** The files of the overlays that extend it. */
  get overlays(): string[] {
    return this.#overlays.map(({ document }) => document.file);
  }

  /** That of the edited file. */
  get source(): SourceText {
    return this.#sourceOf(this.edited);
  }

  /** Whether the canvas and forms may change the text. They need it native and strictly YAML. */
  get editable(): boolean {
    const fits = this.inOverlay ? this.overlays.includes(this.edited) : this.dialect === "native";
    return fits && this.document !== undefined &&
      !this.problemsIn([]).some(({ code }) => code === "loose-yaml");
  }

  /** The workflow as it would be with this value in the edited overlay; nothing if an edit is refused. */
  composedWith(overlay: Values): Values | undefined {
    const changed = readOverlay(this.edited, JSON.stringify(overlay), this.sources);
    const overlays = this.#overlays.map((one) => one.document.file === this.edited ? changed : one);
    const { tree, problems } = compose(this.#written, overlays, this.#native);
    return problems.length || changed.problems.length ? undefined : resolveScalars(tree, "text") as Values;
  }

  /** Where a part of `document` stands in the edited text. */
  rangeOf(path: DocumentPath): Range | undefined {
    return this.#rangesOf(path, this.edited)[0];
  }

  /** The problems in a part of `document`; with an empty path, all of the edited file's. */
  problemsIn(path: DocumentPath): Problem[] {
    if (!path.length) return this.problems.filter(({ file }) => file === this.edited);
    return this.problems.filter((problem) =>
      this.#rangesOf(path, problem.file).some((range) =>
        covers(range, this.#sourceOf(problem.file).rangeAt(problem).from)
      )
    );
  }

  /** The path of the innermost step on the line of an offset; empty when there is none. */
  stepAt(offset: number, file = this.edited): DocumentPath {
    const start = this.#sourceOf(file).skipIndent(offset);
    const isThere = (path: DocumentPath): boolean =>
      this.#rangesOf(path, file).some((range) => covers(range, start));
    return stepsIn(this.document ?? {}).findLast(({ path }) => isThere(path))?.path ?? [];
  }

  stepOf(problem: Problem): DocumentPath {
    return this.stepAt(this.#sourceOf(problem.file).rangeAt(problem).from, problem.file);
  }

  /** What one file says of a part of `document`. A step that an overlay changed is written in both files. */
  #rangesOf(path: DocumentPath, file: string): Range[] {
    const keys = asList(mapAt(this.document, [...path, "overlay"])?.keys).map(String);
    return [path, ...keys.map((key) => [...path, key])].flatMap((part) => {
      const origin = this.#composition?.originOf(part) ?? { document: this.#written, path: part };
      if (origin.document.file !== file) return [];
      return this.#sourceOf(file).rangeOf(
        file === this.file ? this.#pathInDialect(origin.path) : origin.path,
      ) ?? [];
    });
  }

  #sourceOf(file: string): SourceText {
    if (!this.#texts.has(file)) {
      this.#texts.set(file, new SourceText(normalizeText(this.sources.read(file) ?? "")));
    }
    return this.#texts.get(file)!;
  }
}

function covers(range: Range, offset: number): boolean {
  return range.from <= offset && offset <= range.to;
}
