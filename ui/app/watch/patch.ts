import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import type { DiffLine } from "./lines.tsx";

interface Hunk {
  /** How many unchanged lines lie between it and the one before. */
  gap: number;
  lines: DiffLine[];
}

export interface ChangedFile {
  path: string;
  /** What happened to it besides edits: "Added", "Renamed from a.ts". */
  notes: string[];
  added: number;
  removed: number;
  hunks: Hunk[];
}

/** The files of a patch that git wrote. */
export function filesOf(patch: string): ChangedFile[] {
  return parsePatch(patch).filter((file) => file.newFileName ?? file.oldFileName).map((file) => {
    const hunks = file.hunks.map((hunk, index) => {
      const before = file.hunks[index - 1];
      return { gap: hunk.newStart - (before ? before.newStart + before.newLines : 1), lines: linesOf(hunk) };
    });
    const lines = hunks.flatMap(({ lines }) => lines);
    const counted = (wanted: string): number => lines.filter(({ sign }) => sign === wanted).length;
    const path = unprefixed(file.isDelete ? file.oldFileName : file.newFileName);
    return { path, notes: notesOn(file), added: counted("+"), removed: counted("-"), hunks };
  });
}

function unprefixed(name = ""): string {
  return name.replace(/^[ab]\//, "");
}

function notesOn(file: StructuredPatch): string[] {
  const { isCreate, isDelete, isRename, isBinary, oldFileName, oldMode, newMode } = file;
  return [
    isCreate && "Added",
    isDelete && "Deleted",
    isRename && `Renamed from ${unprefixed(oldFileName)}`,
    isBinary && "Binary",
    oldMode && newMode && oldMode !== newMode && `Mode ${oldMode} to ${newMode}`,
  ].filter((note) => typeof note === "string");
}

function linesOf({ oldStart, newStart, lines }: StructuredPatchHunk): DiffLine[] {
  let [before, now] = [oldStart, newStart];
  // A backslash begins git's remark that the file has no last line break.
  return lines.filter((line) => !line.startsWith("\\")).map((line): DiffLine => {
    const text = line.slice(1).replace(/\r$/, "");
    if (line.startsWith("+")) return { sign: "+", text, number: now++ };
    return line.startsWith("-")
      ? { sign: "-", text, before, number: before++ }
      : { sign: " ", text, before: before++, number: now++ };
  });
}
