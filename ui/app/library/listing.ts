import { dirname } from "pathe";
import { useMemo } from "react";
import { idOfFile } from "../../../engine/operations/self_serve/staging.ts";
import { SCENARIO_ENDING } from "../../../engine/simulation/scenario_file.ts";
import { summarizeWorkflows, type WorkflowSummary } from "../../../engine/workflow/dialects/listing.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { locateWorkflow, tierOf } from "../../../engine/workflow/locate.ts";
import { overlayFiles } from "../../../engine/workflow/overlays/overlay.ts";
import type { Tier } from "../../../engine/workflow/plan.ts";
import { isWorkflow, type Texts, TIER_FOLDERS } from "../../workspace.ts";
import { sourcesOver, useProject, useTexts } from "../project.ts";

export const TIER_NAMES: Record<Tier, string> = { "self-serve": "Self-serve", package: "Package" };

export interface Listed {
  file: string;
  id: string;
  tier: Tier;
  /** The package workflow that this one hides. */
  shadows?: string;
  /** The workflow that runs in its place when its id is named. */
  shadowedBy?: string;
  /** Other workflows call it, and people do not start it. */
  inner: boolean;
  /** As saved. */
  description?: string;
}

/** Every workflow that the builder can open, saved or not. Those that people start come first. */
export function useListing(): Listed[] {
  const texts = useTexts();
  const { context, sources: saved } = useProject(({ workspace }) => workspace);
  const summaries = summariesOf(saved);
  return useMemo(() => {
    const sources = sourcesOver(texts);
    const overlays = overlayFiles(sources);
    // Deeper in a tier lie the fixtures of scenarios too, which only their content tells from workflows.
    const isListed = (file: string): boolean =>
      !Object.hasOwn(context, file) && !SCENARIO_ENDING.test(file) && !overlays.includes(file) &&
      (!TIER_FOLDERS.some((folder) => dirname(file).startsWith(`${folder}/`)) ||
        /\/workflow\.\w+$/.test(file) || isWorkflow(readDocument(file, texts[file]).value));
    return Object.keys(texts).filter(isListed)
      .map(
        (file): Listed => {
          const id = idOfFile(file) ?? file;
          const found = locateWorkflow(id, sources);
          // A converted workflow hides its source too, since YAML is found before JSON.
          const hidden = found && found.file !== file &&
            (found.shadows === file || dirname(found.file) === dirname(file));
          const shadowedBy = hidden ? found.file : undefined;
          return {
            file,
            id,
            tier: tierOf(file),
            shadowedBy,
            inner: summaries.get(file)?.entry === false,
            description: summaries.get(file)?.description,
            shadows: found?.file === file ? found.shadows : undefined,
          };
        },
      ).sort((a, b) => Number(a.inner) - Number(b.inner) || (a.id < b.id ? -1 : 1));
  }, [texts, context, summaries]);
}

const summarized = new WeakMap<Texts, Map<string, WorkflowSummary>>();

/** From the saved files, since it reads them all and typing should not. */
function summariesOf(saved: Texts): Map<string, WorkflowSummary> {
  if (!summarized.has(saved)) {
    summarized.set(saved, new Map(summarizeWorkflows(sourcesOver(saved)).map((one) => [one.file, one])));
  }
  return summarized.get(saved)!;
}
