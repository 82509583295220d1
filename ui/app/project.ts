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
import type { PageHost } from "./hosts/host.ts";

/** A state of a file that undo can bring back. */
interface Version {
  /** Without a BOM or carriage returns, which saving puts back. */
  text: string;
  /**
   * The file on disk that the text was made from; `null` if there was none. It goes back with the text, so that
   * undoing past an outside edit cannot save over that edit unasked.
   */
  base: string | null;
  /** Shared by the versions of several files that one edit changed. */
  edit?: string;
}

export interface FileDraft extends Omit<Version, "edit"> {
  /** For a new file, the text that it was made from, whose BOM and line endings it takes. */
  source?: string;
  /** Other files that its edits changed too, such as its scenarios. They are saved and discarded with it. */
  along?: string[];
  past: Version[];
  future: Version[];
  /** The field being typed in, the last keystroke's time, and the text before the first. */
  typing?: { field: string; at: number; from: string };
}

interface Project {
  host: PageHost;
  workspace: Workspace;
  drafts: Record<string, FileDraft>;
  /** The version of `workspace`. */
  stamp?: string;
}

const MAX_UNDO = 300;
const TYPING_PAUSE_MS = 1000;

export const useProject = create<Project>(() => ({
  host: FIRST_HOST,
  workspace: { name: "", sources: {}, context: {}, unreadable: [], stock: [] },
  drafts: {},
}));

export function host(): PageHost {
  return useProject.getState().host;
}

/** The draft of a file; for one that has not been edited, a clean one. */
export function draftOf(
  path: string,
  { drafts, workspace }: Project = useProject.getState(),
): FileDraft | undefined {
  const base = own(workspace.sources, path);
  return own(drafts, path) ??
    (base === undefined ? undefined : { text: normalizeText(base), base, past: [], future: [] });
}

export function isUnsaved({ text, base }: FileDraft): boolean {
  return base === null || text !== normalizeText(base);
}

function update(path: string, change: Partial<FileDraft>): void {
  useProject.setState(({ drafts }) => ({ drafts: { ...drafts, [path]: { ...draftOf(path)!, ...change } } }));
}

export function createFile(path: string, text: string, base: string | null = null): void {
  update(path, { text: normalizeText(text), base, source: text, past: [], future: [] });
}

export function beforeTyping({ text, typing }: FileDraft, field: string | undefined): string {
  return typing && typing.field === field ? typing.from : text;
}

/** `field` names where the person is typing. Keystrokes in one field, close together, are undone as one. */
export function setText(path: string, text: string, field?: string): void {
  const draft = draftOf(path)!;
  if (text === draft.text) return;
  const at = Date.now();
  const sameBurst = field !== undefined && draft.typing?.field === field &&
    at - draft.typing.at < TYPING_PAUSE_MS;
  const past = sameBurst ? draft.past : pastAfter(draft);
  const typing = field === undefined ? undefined : { field, at, from: beforeTyping(draft, field) };
  update(path, { text, past, future: [], typing });
}

function pastAfter({ past, text, base }: FileDraft, edit?: string): Version[] {
  return [...past.slice(-MAX_UNDO), { text, base, edit }];
}

/** One edit of `path` that changes other files too. It is undone in all of them at once. */
export function setTexts(path: string, texts: Texts): void {
  const edit = crypto.randomUUID();
  for (const [file, text] of Object.entries({ [path]: draftOf(path)!.text, ...texts })) {
    update(file, { text, past: pastAfter(draftOf(file)!, edit), future: [], typing: undefined });
  }
  bringAlong(path, Object.keys(texts));
}

export function bringAlong(path: string, files: string[]): void {
  update(path, {
    along: [...new Set([...draftOf(path)!.along ?? [], ...files])].filter((one) => one !== path),
  });
}

/** The files that have unsaved edits because this one was edited. */
export function unsavedAlong(path: string): string[] {
  return draftOf(path)?.along?.filter((file) => draftOf(file) && isUnsaved(draftOf(file)!)) ?? [];
}

export function undo(path: string): void {
  travel(path, "past", "future");
}

export function redo(path: string): void {
  travel(path, "future", "past");
}

function travel(path: string, from: "past" | "future", to: "past" | "future"): void {
  const latest = (file: string): Version | undefined => draftOf(file)?.[from].at(-1);
  if (!latest(path)) return;
  const { edit } = latest(path)!;
  const others = draftOf(path)!.along?.filter((file) => edit && latest(file)?.edit === edit) ?? [];
  for (const file of [path, ...others]) {
    const draft = draftOf(file)!;
    const { text, base } = latest(file)!;
    update(file, {
      text,
      base,
      typing: undefined,
      [from]: draft[from].slice(0, -1),
      [to]: [...draft[to], { text: draft.text, base: draft.base, edit }],
    });
  }
}

/** Takes the disk's version of some files. Undo in the first brings back the edits to all. */
export function revert(onDisk: Texts): void {
  const texts = Object.entries(onDisk).map(([path, text]) => [path, normalizeText(text)]);
  const changed = texts.filter(([path, text]) => text !== draftOf(path)!.text);
  if (changed.length) setTexts(changed[0][0], Object.fromEntries(changed));
  for (const [path, base] of Object.entries(onDisk)) update(path, { base });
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
  const rebased = (versions: Version[]): Version[] =>
    versions.map((version) => version.base === draft.base ? { ...version, base: text } : version);
  const { past, future } = draftOf(path)!;
  update(path, { base: text, typing: undefined, past: rebased(past), future: rebased(future) });
  useProject.setState(({ workspace }) => ({
    stamp: undefined,
    workspace: { ...workspace, sources: { ...workspace.sources, [path]: text } },
  }));
}

/** Sets a file's text and saves it. If the disk has another version, or the save fails, nothing has changed. */
export async function writeFile(path: string, text: string): Promise<boolean> {
  const before = own(useProject.getState().drafts, path);
  if (draftOf(path)) setText(path, text);
  else createFile(path, text);
  let saved = false;
  try {
    return saved = await saveFile(path) === undefined;
  } finally {
    if (!saved) before ? update(path, before) : forget(path);
  }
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
    if (onDisk !== undefined) revert({ [path]: onDisk });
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
export async function switchHost(next: PageHost): Promise<void> {
  const { stamp, value: workspace } = await next.workspace();
  const drafts = Object.entries(useProject.getState().drafts).filter(([, draft]) => isUnsaved(draft));
  useProject.setState({ host: next, workspace, stamp, drafts: Object.fromEntries(drafts) });
}
