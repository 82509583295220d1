/** Reads one file of any dialect into a unit, and places the unit's findings back in that file. @module */
import { detectDialect, translate } from "../dialects/mod.ts";

import { type Document, readDocument } from "../document/document.ts";
import { isValues, type Json } from "../../base/json.ts";
import { tierOf } from "../locate.ts";
import { lowerWorkflow } from "./lower.ts";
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
}

export function loadWorkflow(file: string, text: string, sources: Sources): Loaded {
  const document = readDocument(file, text, true);
  if (document.tree === undefined) return { problems: () => document.problems };

  const dialect = detectDialect(document.tree as Json);
  const translation = dialect === "native" ? undefined : translate(dialect, document.tree, sources);
  // What a dialect refuses is translated only in part, and linting that would blame the same slips again.
  if (translation?.findings.some(({ level }) => level === "error")) {
    return { problems: () => placeAll(document, translation.findings) };
  }
  const { salvaged, findings } = checkShape(WORKFLOW, translation?.document ?? document.tree ?? {});
  const problems = (): Problem[] => {
    if (!translation) return placeAll(document, findings);
    const mapped = findings.map((finding) => ({ ...finding, path: translation.origin(finding.path) }));
    return placeAll(document, [...translation.findings, ...mapped]);
  };
  if (!salvaged) return { problems };

  const unit = new Unit(sources, findings);
  unit.workflow = lowerWorkflow(unit, salvaged, {
    file,
    source: document.text,

    dialect,
    tier: tierOf(file),
    name: /([^/]*?)(?:\/workflow)?(?:\.[^./]*)?$/.exec(file)![1],
  });
  return { unit, problems };
}

function placeAll(document: Document, findings: Finding[]): Problem[] {
  const problems = new Map<string, Problem>();
  const counts = { error: 0, warning: 0 };
  for (const finding of findings) {
    if (++counts[finding.level] > MAX_PROBLEMS) continue;
    const node = nodeAt(document.tree, finding.path);
    const problem = { ...document.place(finding), ...(node !== undefined && { node }) };
    // An alias or a repeated placeholder gives the same problem again.
    problems.set(`${problem.line}:${problem.column}:${problem.message}`, problem);
  }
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
