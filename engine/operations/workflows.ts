import { readDocument } from "../workflow/document.ts";
import { detectDialect } from "../workflow/dialects/detect.ts";
import { isValues, type Json } from "../workflow/json.ts";
import { locateWorkflow, workflowIds } from "../workflow/locate.ts";
import type { Dialect, Tier } from "../workflow/plan.ts";
import { SKILL_FOLDERS } from "../workflow/sources.ts";
import { unspell } from "../workflow/yaml_tags.ts";
import { timestamp } from "../run/state.ts";
import type { Project } from "../store/project.ts";
import { sourcesOf } from "./compile.ts";

export interface WorkflowSummary {
  /** What it is found by: the name of its file. */
  id: string;
  name: string;
  version: string;
  description: string;
  /** The author's own, else `draft` when self-serve and `published` when not; or `unreadable`. */
  status: string;
  created_at: string;
  updated_at: string;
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
export function listWorkflows(project: Project): WorkflowSummary[] {
  const sources = sourcesOf(project);
  const registered = SKILL_FOLDERS.flatMap((folder) =>
    sources.list(folder).filter((id) =>
      sources.list(`${folder}/${id}`).some((name) => name.startsWith("workflow."))
    )
  );
  return [...new Set([...workflowIds(sources), ...registered])].sort().flatMap((id) => {
    const { file, tier, shadows } = locateWorkflow(id, sources) ?? {};
    if (!file || !tier) return [];
    const found = { ...summarize(project, id, file, tier), shadows };
    return shadows ? [found, { ...summarize(project, id, shadows, "package"), shadowed_by: file }] : [found];
  });
}

function summarize({ files }: Project, id: string, file: string, tier: Tier): WorkflowSummary {
  const { text, tree } = readDocument(file, files.read(file)!);
  const fields = isValues(tree) ? tree : {};
  const dialect = detectDialect(fields);
  const meta = isValues(fields.meta) ? fields.meta : {};
  const first = (...values: (Json | undefined)[]): string =>
    String(unspell(values.find((value) => value !== undefined && value !== null), "text")).trim();
  const { birthtime, mtime } = Deno.statSync(files.confine(file));
  const updated = mtime?.getTime() ?? 0;
  return {
    id,
    name: first(meta.title, fields.title, fields.name, id),
    version: first(meta.version, fields.version, "1"),
    description: first(fields.description, ""),
    status: isValues(tree)
      ? first(meta.status, fields.status, tier === "self-serve" ? "draft" : "published")
      : "unreadable",
    created_at: timestamp(Math.min(birthtime?.getTime() || updated, updated)),
    updated_at: timestamp(updated),
    file,
    tier,
    dialect,
    definition_yaml: text,
  };
}
