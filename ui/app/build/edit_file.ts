import { isValues, type Values } from "../../../engine/base/json.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { same } from "../../edit/changes.ts";
import { editText } from "../../edit/edit.ts";
import { editThroughOverlay } from "../../edit/overlay_edits.ts";
import { followRename, type Rename } from "../../edit/rename_across.ts";
import type { Texts } from "../../workspace.ts";
import { toast } from "../parts/overlays.tsx";
import { baseName } from "../parts/words.ts";
import { beforeTyping, createFile, draftOf, setText, setTexts, useProject } from "../project.ts";
import type { Analysis } from "./analysis.ts";

type Change = (draft: Values) => void;

/**
 * Changes the workflow as it is drawn, in its own file or through its overlay.
 *
 * With `field`, the change must set that field outright. It is made to the text as it was before the typing
 * began, so what a value needed on the way, such as quotes for a trailing space, leaves no trace.
 */
export function editWorkflow(analysis: Analysis, change: Change, field?: string): void {
  setSource(analysis, changedText(analysis, change, field), field);
}

/** Makes a change that renames something, and has the other files that name it follow. */
export function renameInWorkflow(analysis: Analysis, rename: Rename, change: Change): void {
  const { file, edited, sources, inOverlay } = analysis;
  const follow = followRename(rename, sources);
  const text = changedText(analysis, (draft) => (change(draft), follow(file, draft)));
  const { workspace, drafts } = useProject.getState();
  const others: Texts = {};
  for (const path of Object.keys({ ...workspace.sources, ...drafts })) {
    if (path === file || path === edited || (inOverlay && workspace.stock.includes(path))) continue;
    const before = draftOf(path)!.text;
    const value = before.includes(rename.from) ? readDocument(path, before).value : undefined;
    if (!isValues(value)) continue;
    const after = structuredClone(value);
    follow(path, after);
    if (!same(value, after)) others[path] = editText(before, (draft) => follow(path, draft));
  }
  startDraft(analysis);
  setTexts(edited, { ...others, [edited]: text });
  const names = Object.keys(others).map(baseName);
  if (names.length) toast(`Renamed in ${names.join(", ")} too. Save writes them all`);
}

/** Replaces the text of the file that is being edited. */
export function setSource(analysis: Analysis, text: string, field?: string): void {
  if (text === analysis.source.text && !draftOf(analysis.edited)) return;
  startDraft(analysis);
  setText(analysis.edited, text, field);
}

/** An overlay comes to be with its first edit. */
function startDraft({ edited, source }: Analysis): void {
  if (!draftOf(edited)) createFile(edited, source.text);
}

function changedText(analysis: Analysis, change: Change, field?: string): string {
  const draft = draftOf(analysis.edited);
  const inOverlay: Change = (overlay) =>
    editThroughOverlay(overlay, (tried) => analysis.composedWith(tried), change);
  return editText(
    draft ? beforeTyping(draft, field) : analysis.source.text,
    analysis.inOverlay ? inOverlay : change,
  );
}
