import { dirname } from "pathe";
import { useMemo } from "react";
import { idOfFile } from "../../../engine/operations/staging.ts";
import { SCENARIO_ENDING } from "../../../engine/run/simulation/scenario_file.ts";
import { readDocument } from "../../../engine/workflow/document.ts";
import { locateWorkflow, tierOf } from "../../../engine/workflow/locate.ts";
import type { Tier } from "../../../engine/workflow/plan.ts";

import { isWorkflow, TIER_FOLDERS } from "../../workspace.ts";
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
}

/** Every workflow that the builder can open, saved or not. */
export function useListing(): Listed[] {
  const texts = useTexts();
  const context = useProject(({ workspace }) => workspace.context);
  return useMemo(() => {
    const sources = sourcesOver(texts);
    // Deeper in a tier lie the fixtures of scenarios too, which only their content tells from workflows.
    const isListed = (file: string): boolean =>
      !Object.hasOwn(context, file) && !SCENARIO_ENDING.test(file) &&
      (!TIER_FOLDERS.some((folder) => dirname(file).startsWith(`${folder}/`)) ||
        /\/workflow\.\w+$/.test(file) || isWorkflow(readDocument(file, texts[file]).value));
    return Object.keys(texts).filter(isListed)
      .map(
        (file): Listed => {
          const id = idOfFile(file) ?? file;
          const found = locateWorkflow(id, sources);
          const shadowedBy = found?.shadows === file ? found.file : undefined;
          return {
            file,
            id,
            tier: tierOf(file),
            shadowedBy,
            shadows: found?.file === file ? found.shadows : undefined,
          };
        },
      ).sort((a, b) => a.id.localeCompare(b.id));
  }, [texts, context]);
}
