import { own } from "../../engine/base/json.ts";
import { normalizeText } from "../../engine/base/text.ts";
import { keep, keptUnder } from "./parts/kept.ts";
import { type FileDraft, isUnsaved, useProject } from "./project.ts";

const PREFIX = "draft ";

type KeptDraft = Pick<FileDraft, "text" | "base" | "source" | "along">;

/** Brings back the unsaved edits of earlier visits, and keeps each edit from now on until it is saved. */
export function keepDrafts(): void {
  const { drafts, workspace } = useProject.getState();
  const restored: Record<string, FileDraft> = {};
  for (const [path, draft] of keptUnder<KeptDraft>(PREFIX)) {
    const onDisk = own(workspace.sources, path);
    if (onDisk !== undefined && normalizeText(onDisk) === draft.text) keep(PREFIX + path, undefined);
    else {
      const { base } = draft;
      restored[path] = { ...draft, past: base ? [{ text: normalizeText(base), base }] : [], future: [] };
    }
  }
  useProject.setState({ drafts: { ...restored, ...drafts } });
  useProject.subscribe(({ drafts: now }, { drafts: before }) => {
    for (const path of Object.keys({ ...before, ...now })) {
      const draft = own(now, path);
      if (draft === own(before, path)) continue;
      const { text, base, source, along } = draft ?? {};
      keep(PREFIX + path, draft && isUnsaved(draft) ? { text, base, source, along } : undefined);
    }
  });
}
