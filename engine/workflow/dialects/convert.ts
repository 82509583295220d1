import { Document, isNode, isScalar, visit } from "yaml";
import { compile } from "../compile.ts";
import { readDocument } from "../document/document.ts";
import { resolveScalars } from "../document/yaml_tags.ts";
import { compose, type Composition } from "../overlays/compose.ts";
import { describeMarks } from "../overlays/marks.ts";
import { valueAt } from "../overlays/origins.ts";
import { readOverlay } from "../overlays/overlay.ts";
import type { Json } from "../../base/json.ts";
import type { Workflow } from "../plan.ts";
import type { DocumentPath, Problem } from "../problem.ts";
import type { Sources } from "../sources.ts";
import { translate } from "./mod.ts";

const LINE_WIDTH = 100;
const LONGEST_INLINE_LIST = 70;

export interface Converted {
  /** Absent when any problem is an error. */
  text?: string;
  problems: Problem[];
}

/** Compiles the workflow at a project-relative path, and gives it as native YAML. */
export function convertWorkflow(file: string, sources: Sources): Converted {
  const { plan, problems } = compile(file, sources);
  return { text: plan && nativeYamlOf(plan.files[plan.main], sources), problems };
}

/** Native YAML that behaves as a compiled workflow does. A native one with no overlay is given as it was written. */
export function nativeYamlOf({ file, source, dialect, overlays }: Workflow, sources: Sources): string {
  if (dialect === "native" && !overlays) return source;
  const written = readDocument(file, source);
  const native = dialect === "native" ? written.tree : translate(dialect, written.tree, sources).document;
  const applied = (overlays ?? []).map((overlay) => readOverlay(overlay.file, overlay.source, sources));
  const composition = compose(written, applied, native);
  const document = toYaml(resolveScalars(composition.tree, "text"));
  if (overlays) noteOverlays(document, composition, []);
  return document.toString({ lineWidth: LINE_WIDTH, flowCollectionPadding: false, blockQuote: "literal" });
}

/** Puts a comment above each step that an overlay touched. */
function noteOverlays(document: Document, composition: Composition, path: DocumentPath): void {
  const value = valueAt(composition.tree, path);
  const [marks, node] = [composition.marksAt(path), document.getIn(path)];
  if (marks && isNode(node)) node.commentBefore = ` ${describeMarks(marks)}`;
  const keys = Array.isArray(value) ? [...value.keys()] : value ? ["nodes", "steps", "branches"] : [];
  for (const key of keys) noteOverlays(document, composition, [...path, key]);
}

/** Block style, but with short lists of words on one line and a blank line between steps. */
function toYaml(workflow: Json): Document {
  // With `compat`, text such as `no` is quoted, so that tools on YAML 1.1 read the file as we do.
  const document = new Document(workflow, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Seq(_, list, ancestors) {
      const words = list.items.filter(isScalar).map(({ value }) => String(value));
      const line = words.join(", ");
      list.flow = words.length === list.items.length && line.length < LONGEST_INLINE_LIST &&
        !line.includes("\n");
      if (!/^(?:nodes|steps)$/.test(String((ancestors.at(-1) as { key?: unknown }).key))) return;
      for (const step of list.items.slice(1)) Object.assign(step as object, { spaceBefore: true });
    },
  });
  return document;
}
