/** Finds a project's overlays, and reads each into a list of edits. @module */
import { nearest } from "../../base/suggest.ts";
import { type Document, readDocument } from "../document/document.ts";
import { locateWorkflow, tierOf, workflowIds } from "../locate.ts";
import type { DocumentPath, Finding, Problem } from "../problem.ts";
import { checkShape } from "../schema/shape.ts";
import { PROJECT_OVERLAYS, SELF_SERVE_OVERLAYS, type Sources, TEAM_PACKS } from "../sources.ts";
import { overlaySchema, type WrittenOverlay } from "./schema.ts";

/** The key that names an edit's step, and the key that must go with it. */
const EDIT_KINDS = { before: "insert", after: "insert", step: "set", remove: undefined } as const;

export interface Edit {
  kind: keyof typeof EDIT_KINDS;
  /** The step that it names, as written. */
  anchor: string;
  /** Where the edit is in the overlay's document. */
  path: DocumentPath;
}

/** @internal */
export interface Overlay {
  document: Document;
  /** The file of the workflow that it changes. Absent when it has problems. */
  target?: string;
  edits: Edit[];
  problems: Problem[];
}

/** The folders that hold overlays, in the order in which they apply. */
export function overlayFolders(sources: Pick<Sources, "list">): string[] {
  const packs = sources.list(TEAM_PACKS).toSorted().map((name) => `${TEAM_PACKS}/${name}/overlays`);
  return [...packs, PROJECT_OVERLAYS, SELF_SERVE_OVERLAYS];
}

export function overlayFiles(sources: Pick<Sources, "list">): string[] {
  return overlayFolders(sources).flatMap((folder) =>
    sources.list(folder)
      .filter((name) => /^[^.].*\.(?:ya?ml|json)$/i.test(name) && !/\.test\.ya?ml$/i.test(name))
      // That file is a self-serve workflow whose id is "overlays".
      .filter((name) => folder !== SELF_SERVE_OVERLAYS || !name.startsWith("workflow."))
      .sort().map((name) => `${folder}/${name}`)
  );
}

export function readOverlays(sources: Sources): Overlay[] {
  return overlayFiles(sources).flatMap((file) => {
    const text = sources.read(file);
    return text === undefined ? [] : readOverlay(file, text, sources);
  });
}

export function readOverlay(file: string, text: string, sources: Sources): Overlay {
  const document = readDocument(file, text);
  if (document.tree === undefined) return { document, edits: [], problems: document.problems };
  // A file with every line commented out changes nothing.
  if (document.tree === null) return { document, edits: [], problems: [] };
  const { value, findings } = checkShape(overlaySchema(), document.tree);
  const edits = value ? editsOf(value, findings) : [];
  const target = value && targetOf(file, value.extends, sources, findings);
  return findings.length
    ? { document, edits: [], problems: findings.map(document.place) }
    : { document, target, edits, problems: [] };
}

function editsOf({ edits = [] }: WrittenOverlay, findings: Finding[]): Edit[] {
  return edits.flatMap((edit, index) => {
    const path = ["edits", index];
    const kind = (["before", "after", "step", "remove"] as const).find((key) => edit[key] !== undefined);
    const keys = kind ? [kind, EDIT_KINDS[kind] ?? []].flat() : [];
    if (kind && String(Object.keys(edit).sort()) === String(keys.sort())) {
      return { kind, anchor: edit[kind]!.trim(), path };
    }
    const message = "An edit is one of {before, insert}, {after, insert}, {step, set} and {remove}";
    findings.push({ level: "error", code: "bad-edit", message, path });
    return [];
  });
}

function targetOf(file: string, named: string, sources: Sources, findings: Finding[]): string | undefined {
  const tier = tierOf(file);
  // A self-serve workflow of the same id must not draw a trusted overlay away from the trusted workflow.
  const found = locateWorkflow(named, sources, tier) ?? locateWorkflow(named, sources);
  const refuse = (code: string, message: string, suggestion?: string): undefined => {
    findings.push({ level: "error", code, message, path: ["extends"], suggestion });
  };
  if (!found) {
    const meant = nearest(named.replace(/\.(?:ya?ml|json)$/i, ""), workflowIds(sources));
    return refuse("unknown-workflow", `Cannot find the workflow "${named}" to extend`, meant);
  }
  if (tier === "package" || found.tier === "self-serve") return found.file;
  return refuse(
    "self-serve",
    `A self-serve overlay cannot change the trusted workflow ${found.file}: move it to ${PROJECT_OVERLAYS}/`,
  );
}
