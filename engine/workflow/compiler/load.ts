/** Reads one file of any dialect, with its overlays, into a unit, and places the unit's findings. @module */
import { detectDialect, translate } from "../dialects/mod.ts";
import { type Document, readDocument } from "../document/document.ts";
import { isValues, type Json } from "../../base/json.ts";
import { tierOf } from "../locate.ts";
import { lowerWorkflow } from "./lower.ts";
import { compose, type Composition } from "../overlays/compose.ts";
import type { Overlay } from "../overlays/overlay.ts";
import type { DocumentPath, Finding, Problem } from "../problem.ts";
import { WORKFLOW } from "../schema/schema.ts";
import { checkShape } from "../schema/shape.ts";
import type { Sources } from "../sources.ts";
import { Unit } from "./unit.ts";

/** Of each level, in one file. */
const MAX_PROBLEMS = 200;

export interface Loaded {
  /** Absent when the file is too broken to hold a workflow. */
  unit?: Unit;
  /** Everything found so far, in the order of the file. */
  problems(): Problem[];
  /** Puts a finding about the native, composed workflow at the line where that part was written. */
  place(finding: Finding): Problem;
}

/** @param overlays Those that extend other files are passed over. */
export function loadWorkflow(file: string, text: string, sources: Sources, overlays: Overlay[]): Loaded {
  const document = readDocument(file, text);
  if (document.tree === undefined) return { problems: () => document.problems, place: document.place };

  const dialect = detectDialect(document.tree as Json);
  const translation = dialect === "native" ? undefined : translate(dialect, document.tree, sources);
  const untranslated = translation?.findings ?? [];
  // What a dialect refuses is translated only in part, and linting that would blame the same slips again.
  if (untranslated.some(({ level }) => level === "error")) {
    return { problems: () => placeAll(document, untranslated, []), place: document.place };
  }
  const native = translation?.document ?? document.tree ?? {};
  const applied = overlays.filter(({ target }) => target === file);
  const composition = applied.length ? compose(document, applied, native) : undefined;
  const { salvaged, findings } = checkShape(WORKFLOW, composition?.tree ?? native);

  const place = (finding: Finding): Problem => {
    const origin = composition?.originOf(finding.path) ?? { document, path: finding.path };
    if (origin.document !== document) {
      return placeIn(
        origin.document,
        { ...finding, path: origin.path },
        nodeAt(composition!.tree, finding.path),
      );
    }
    return placeIn(document, { ...finding, path: translation?.origin(origin.path) ?? origin.path });
  };
  const problems = (): Problem[] => [
    ...composition?.problems ?? [],
    ...placeAll(document, untranslated, findings.filter((one) => !isMoot(one, composition)), place),
  ];
  if (!salvaged) return { problems, place };

  const unit = new Unit(sources, findings);
  unit.workflow = lowerWorkflow(unit, salvaged, {
    file,
    source: document.text,
    dialect,
    tier: tierOf(file),
    name: /([^/]*?)(?:\/workflow)?(?:\.[^./]*)?$/.exec(file)![1],
  });
  if (composition) {
    unit.workflow.overlays = applied.map(({ document: { file, text } }) => ({ file, source: text }));
    for (const { node, path } of unit.sites) {
      const marks = composition.marksAt(path);
      if (marks) node.overlay = marks;
    }
  }
  return { unit, problems, place };
}

/** A warning about a step that an overlay removed, and that therefore never runs. */
function isMoot({ level, path }: Finding, composition: Composition | undefined): boolean {
  return level === "warning" && composition !== undefined &&
    path.some((_, index) => composition.marksAt(path.slice(0, index + 1))?.removed);
}

function placeIn(document: Document, finding: Finding, node = nodeAt(document.tree, finding.path)): Problem {
  return { ...document.place(finding), ...(node !== undefined && { node }) };
}

/** `written` are findings at paths in the document itself, and `lowered` those that `place` must trace back. */
function placeAll(
  document: Document,
  written: Finding[],
  lowered: Finding[],
  place: Loaded["place"] = document.place,
): Problem[] {
  const problems = new Map<string, Problem>();
  const counts = { error: 0, warning: 0 };
  [...written, ...lowered].forEach((finding, index) => {
    if (++counts[finding.level] > MAX_PROBLEMS) return;
    const problem = index < written.length ? placeIn(document, finding) : place(finding);
    // An alias or a repeated placeholder gives the same problem again.
    problems.set(`${problem.file}:${problem.line}:${problem.column}:${problem.message}`, problem);
  });
  const placed = [...document.warnings, ...problems.values()].sort((a, b) =>
    a.line - b.line || a.column - b.column
  );
  for (const level of ["error", "warning"] as const) {
    if (counts[level] <= MAX_PROBLEMS) continue;
    const message = `${counts[level] - MAX_PROBLEMS} more ${level}s are not shown`;
    placed.push({ ...document.place({ level, code: "too-many-problems", message, path: [] }), source: "" });
  }
  return placed;
}

/** The keys under which the dialects list their steps. */
const STEP_LISTS = new Set<unknown>(["nodes", "steps", "parallel", "body", "do"]);

/** The id of the innermost step that a path leads through. */
function nodeAt(tree: unknown, path: DocumentPath): string | undefined {
  let id: string | undefined;
  let value = tree;
  path.forEach((step, index) => {
    value = typeof value === "object" && value !== null ? Reflect.get(value, step) : undefined;
    if (STEP_LISTS.has(path[index - 1]) && isValues(value) && typeof value.id === "string") id = value.id;
  });
  return id;
}
