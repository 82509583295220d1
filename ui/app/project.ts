/**
 * The project as the page knows it: what is on disk, and the edits on top of that with their history.
 *
 * @module
 */
import { useMemo } from "react";
import { create } from "zustand";
import { BUILTINS } from "./builtins.ts";
import { mapValues, own } from "../../engine/base/json.ts";
import { projectPath } from "../../engine/base/paths.ts";
import type { Sources } from "../../engine/workflow/sources.ts";
import { normalizeText } from "../../engine/base/text.ts";
import { inFormOf } from "../edit/file_form.ts";
import type { Texts, Workspace } from "../workspace.ts";
import { FIRST_HOST } from "./hosts/first.ts";
import type { Host } from "./hosts/host.ts";

export interface Draft {
  /** Without a BOM or carriage returns, which saving puts back. */
  text: string;
  /** The file as it was when editing began or was last saved; `null` if there was none. */
  base: string | null;
  /** For a new file, the text that it was made from, whose BOM and line endings it takes. */
  source?: string;
  past: string[];
  future: string[];
  /** The field being typed in, the last keystroke's time, and the text before the first. */
  typing?: { field: string; at: number; from: string };
}

interface Project {
  host: Host;
  workspace: Workspace;
  drafts: Record<string, Draft>;
  /** The version of `workspace`. */
  stamp?: string;
}

const MAX_UNDO = 300;
const TYPING_PAUSE_MS = 1000;

export const useProject = create<Project>(() => ({
  host: FIRST_HOST,
  workspace: { name: "", sources: {}, context: {}, unreadable: [] },
  drafts: {},
}));

export function host(): Host {
  return useProject.getState().host;
}

/** The draft of a file; for one that has not been edited, a clean one. */
export function draftOf(
  path: string,
  { drafts, workspace }: Project = useProject.getState(),
): Draft | undefined {
  const base = own(workspace.sources, path);
  return own(drafts, path) ??
    (base === undefined ? undefined : { text: normalizeText(base), base, past: [], future: [] });
}

export function isUnsaved({ text, base }: Draft): boolean {
  return base === null || text !== normalizeText(base);
}

function update(path: string, change: Partial<Draft>): void {
  useProject.setState(({ drafts }) => ({ drafts: { ...drafts, [path]: { ...draftOf(path)!, ...change } } }));
}

export function createFile(path: string, text: string, base: string | null = null): void {
  update(path, { text: normalizeText(text), base, source: text, past: [], future: [] });
}

export function beforeTyping({ text, typing }: Draft, field: string | undefined): string {
  return typing && typing.field === field ? typing.from : text;
}

/** `field` names where the person is typing. Keystrokes in one field, close together, are undone as one. */
export function setText(path: string, text: string, field?: string): void {
  const draft = draftOf(path)!;
  if (text === draft.text) return;
  const at = Date.now();
  const sameBurst = field !== undefined && draft.typing?.field === field &&
    at - draft.typing.at < TYPING_PAUSE_MS;
  const past = sameBurst ? draft.past : [...draft.past.slice(-MAX_UNDO), draft.text];
  const typing = field === undefined ? undefined : { field, at, from: beforeTyping(draft, field) };
  update(path, { text, past, future: [], typing });
}

export function undo(path: string): void {
  const { text, past, future } = draftOf(path)!;
  if (past.length) {
    update(path, {
      text: past.at(-1),
      past: past.slice(0, -1),
      future: [text, ...future],
      typing: undefined,
    });
  }
}

export function redo(path: string): void {
  const { text, past, future } = draftOf(path)!;
  if (future.length) {
    update(path, { text: future[0], past: [...past, text], future: future.slice(1), typing: undefined });
  }
}

/** Takes the disk's version. Undo brings the edits back. */
export function revert(path: string, onDisk: string): void {
  setText(path, normalizeText(onDisk));
  update(path, { base: onDisk });
}

export function forget(path: string): void {
  useProject.setState(({ drafts: { [path]: _, ...drafts } }) => ({ drafts }));
}

/** Counts saves, so that a look at the disk from before one is not taken for news. */
let saves = 0;

/** Saves unless the file is no longer `base`; then it gives what is there instead, `null` for nothing. */
export async function saveFile(path: string, base = draftOf(path)!.base): Promise<string | null | undefined> {
  const draft = draftOf(path)!;
  const text = inFormOf(base ?? draft.base ?? draft.source ?? "", draft.text);
  const { conflict } = await host().save({ path, text, base });
  if (conflict !== undefined) return conflict;
  saves++;
  update(path, { base: text, typing: undefined });
  useProject.setState(({ workspace }) => ({
    stamp: undefined,
    workspace: { ...workspace, sources: { ...workspace.sources, [path]: text } },
  }));
}

/** Catches up with the disk. A file with no unsaved edits follows it; any other keeps them. */
export async function refresh(): Promise<void> {
  const before = saves;
  const { stamp, value: workspace } = await host().workspace(useProject.getState().stamp);
  if (!workspace || saves !== before) return;
  for (const [path, draft] of Object.entries(useProject.getState().drafts)) {
    const onDisk = own(workspace.sources, path);
    const savedElsewhere = onDisk !== undefined && normalizeText(onDisk) === draft.text;
    if (onDisk === draft.base || (isUnsaved(draft) && !savedElsewhere)) continue;
    if (onDisk !== undefined) revert(path, onDisk);
    else forget(path);
  }
  useProject.setState({ workspace, stamp });
}

/** Every file, with unsaved edits. */
export function useTexts(): Texts {
  const { sources, context } = useProject((project) => project.workspace);
  const drafts = useProject((project) => project.drafts);
  return useMemo(() => ({ ...context, ...sources, ...mapValues(drafts, ({ text }) => text) }), [
    sources,
    context,
    drafts,
  ]);
}

/** What the compiler reads. */
export function sourcesOver(texts: Texts): Sources {
  const paths = Object.keys(texts);
  const list = (folder: string): string[] => {
    const prefix = folder === "." || !folder ? "" : `${projectPath(folder)}/`;
    const inside = paths.filter((path) => path.startsWith(prefix));
    return [...new Set(inside.map((path) => path.slice(prefix.length).split("/")[0]))].sort();
  };
  return { builtins: BUILTINS, read: (path) => own(texts, path), list };
}

/** Moves to another project. Only edits that are saved nowhere come along. */
export async function switchHost(next: Host): Promise<void> {
  const { stamp, value: workspace } = await next.workspace();
  const drafts = Object.entries(useProject.getState().drafts).filter(([, draft]) => isUnsaved(draft));
  useProject.setState({ host: next, workspace, stamp, drafts: Object.fromEntries(drafts) });
}
