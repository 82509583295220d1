import { own } from "../../engine/base/json.ts";
import { normalizeText } from "../../engine/base/text.ts";
import { keep, keptUnder } from "./parts/kept.ts";
import { type Draft, isUnsaved, useProject } from "./project.ts";

const PREFIX = "draft ";

type KeptDraft = Pick<Draft, "text" | "base" | "source">;

/** Brings back the unsaved edits of earlier visits, and keeps each edit from now on until it is saved. */
export function keepDrafts(): void {
  const { drafts, workspace } = useProject.getState();
  const restored: Record<string, Draft> = {};
  for (const [path, draft] of keptUnder<KeptDraft>(PREFIX)) {
    const onDisk = own(workspace.sources, path);
    if (onDisk !== undefined && normalizeText(onDisk) === draft.text) keep(PREFIX + path, undefined);
    else restored[path] = { ...draft, past: draft.base ? [normalizeText(draft.base)] : [], future: [] };
  }
  useProject.setState({ drafts: { ...restored, ...drafts } });
  useProject.subscribe(({ drafts: now }, { drafts: before }) => {
    for (const path of Object.keys({ ...before, ...now })) {
      const draft = own(now, path);
      if (draft === own(before, path)) continue;
      const unsaved = draft && isUnsaved(draft);
      keep(PREFIX + path, unsaved ? { text: draft.text, base: draft.base, source: draft.source } : undefined);
    }
  });
}
