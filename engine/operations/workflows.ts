import { summarizeWorkflows, type WorkflowSummary } from "../workflow/dialects/listing.ts";
import { timestamp } from "../run/state.ts";
import type { Project } from "../store/project.ts";
import { sourcesOf } from "./compile.ts";

/** The times are those of its file in this checkout. */
export interface ListedWorkflow extends WorkflowSummary {
  created_at: string;
  updated_at: string;
}

export function listWorkflows(project: Project): ListedWorkflow[] {
  return summarizeWorkflows(sourcesOf(project)).map((summary) => {
    const { birthtime, mtime } = Deno.statSync(project.files.confine(summary.file));
    const updated = mtime?.getTime() ?? 0;
    const created = Math.min(birthtime?.getTime() || updated, updated);
    return { ...summary, created_at: timestamp(created), updated_at: timestamp(updated) };
  });
}
