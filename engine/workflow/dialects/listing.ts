import { readDocument } from "../document.ts";
import { isValues, type Json } from "../json.ts";
import { locateWorkflow, workflowIds } from "../locate.ts";
import type { Dialect, Tier } from "../plan.ts";
import { SKILL_FOLDERS, type Sources } from "../sources.ts";
import { unspell } from "../yaml_tags.ts";
import { detectDialect } from "./detect.ts";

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
  /** The text of its file. */
  definition_yaml: string;
}

/** Every workflow that an id finds, and those that they hide. Only the folders that hold workflows are read. */
export function summarizeWorkflows(sources: Sources): WorkflowSummary[] {
  const registered = SKILL_FOLDERS.flatMap((folder) =>
    sources.list(folder).filter((id) =>
      sources.list(`${folder}/${id}`).some((name) => name.startsWith("workflow."))
    )
  );
  return [...new Set([...workflowIds(sources), ...registered])].sort().flatMap((id) => {
    const { file, tier, shadows } = locateWorkflow(id, sources) ?? {};
    if (!file || !tier) return [];
    const found = { ...summarize(sources, id, file, tier), shadows };
    return shadows ? [found, { ...summarize(sources, id, shadows, "package"), shadowed_by: file }] : [found];
  });
}

function summarize(sources: Sources, id: string, file: string, tier: Tier): WorkflowSummary {
  const { text, tree } = readDocument(file, sources.read(file)!);
  const fields = isValues(tree) ? tree : {};
  const meta = isValues(fields.meta) ? fields.meta : {};
  const first = (...values: (Json | undefined)[]): string =>
    String(unspell(values.find((value) => value !== undefined && value !== null), "text")).trim();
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
    definition_yaml: text,
  };
}
