import { basename, dirname } from "pathe";
import { readDocument } from "../document/document.ts";
import { isValues, type Json } from "../../base/json.ts";
import { locateWorkflow, workflowIds } from "../locate.ts";
import type { Dialect, Tier } from "../plan.ts";
import { readingOnce, SKILL_FOLDERS, type Sources } from "../sources.ts";
import { resolveScalars } from "../document/yaml_tags.ts";
import { detectDialect } from "./detect.ts";

const NESTING_KEYS = ["nodes", "steps", "branches", "parallel", "body", "fallback"];

export interface WorkflowSummary {
  /** What it is found by: the name of its file. */
  id: string;
  name: string;
  version: string;
  description: string;
  /** The author's own, else `draft` when self-serve and `published` when not; or `unreadable`. */
  status: string;
  file: string;
  tier: Tier;
  dialect: Dialect;
  /** The package workflow that this one hides. */
  shadows?: string;
  /** The self-serve workflow that hides this one. */
  shadowed_by?: string;
  /** Whether people start it: no other listed workflow calls it, or it says `meta.entry`. */
  entry: boolean;
  /** The text of its file. */
  definition_yaml: string;
}

/** Every workflow that an id finds, and those that they hide. Only the folders that hold workflows are read. */
export function summarizeWorkflows(live: Sources): WorkflowSummary[] {
  const sources = readingOnce(askingFoldersFirst(live));
  const registered = SKILL_FOLDERS.flatMap((folder) =>
    sources.list(folder).filter((id) =>
      sources.list(`${folder}/${id}`).some((name) => name.startsWith("workflow."))
    )
  );
  const called = new Set<string>();
  const summaries = [...new Set([...workflowIds(sources), ...registered])].sort().flatMap((id) => {
    const { file, tier, shadows } = locateWorkflow(id, sources) ?? {};
    if (!file || !tier) return [];
    const found = { ...summarize(sources, { id, file, tier }, called), shadows };
    if (!shadows) return [found];
    return [found, {
      ...summarize(sources, { id, file: shadows, tier: "package" }, called),
      shadowed_by: file,
    }];
  });
  return summaries.map((summary) => ({ ...summary, entry: summary.entry || !called.has(summary.file) }));
}

/** An id is sought under many names, and a file that is missing costs more to ask for than one that is there. */
function askingFoldersFirst(sources: Sources): Sources {
  const folders = new Map<string, Set<string>>();
  const exists = (path: string): boolean => {
    const folder = dirname(path);
    if (!folders.has(folder)) {
      folders.set(folder, new Set(folder === "." || exists(folder) ? sources.list(folder) : []));
    }
    return folders.get(folder)!.has(basename(path));
  };
  return { ...sources, read: (path) => exists(path) ? sources.read(path) : undefined };
}

/** The workflows that the steps of a document name, in any dialect. */
function callsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(callsIn);
  if (!isValues(value)) return [];
  const inner = NESTING_KEYS.flatMap((key) => callsIn(value[key]));
  return typeof value.workflow === "string" ? [value.workflow, ...inner] : inner;
}

/** Also adds the files that it calls to `called`. */
function summarize(
  sources: Sources,
  { id, file, tier }: Pick<WorkflowSummary, "id" | "file" | "tier">,
  called: Set<string>,
): WorkflowSummary {
  const { text, tree } = readDocument(file, sources.read(file)!);
  for (const name of callsIn(tree)) {
    const child = locateWorkflow(name, sources, tier)?.file;
    if (child && child !== file) called.add(child);
  }
  const fields = isValues(tree) ? tree : {};
  const meta = isValues(fields.meta) ? fields.meta : {};
  const first = (...values: (Json | undefined)[]): string =>
    String(resolveScalars(values.find((value) => value !== undefined && value !== null), "text")).trim();
  const status = first(meta.status, fields.status, tier === "self-serve" ? "draft" : "published");
  return {
    id,
    name: first(meta.title, fields.title, fields.name, id),
    version: first(meta.version, fields.version, "1"),
    description: first(fields.description, ""),
    status: isValues(tree) ? status : "unreadable",
    file,
    tier,
    dialect: detectDialect(fields),
    entry: meta.entry === true,
    definition_yaml: text,
  };
}
