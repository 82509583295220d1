/**
 * Reading the files that a run names, without leaving the project.
 *
 * @module
 */
import { relative } from "pathe";
import { unlessMissing } from "../../engine/store/disk.ts";
import { GIT_FILE } from "../../engine/store/files.ts";
import type { Project } from "../../engine/store/project.ts";

const LOG_TAIL_BYTES = 200_000;

/** Where a path really is; `undefined` when a link leads out of the project or into `.git`. */
export function locateShown(project: Project, path: string): string | undefined {
  const real = project.files.locate(path);
  return real && !GIT_FILE.test(relative(project.root, real)) ? real : undefined;
}

/** The end of a log, from the start of a line. */
export function tailOf(project: Project, path: string): string | undefined {
  const real = locateShown(project, path);
  const file = real && unlessMissing(() => Deno.openSync(real));
  if (!file) return undefined;
  try {
    const { size } = file.statSync();
    const bytes = new Uint8Array(Math.min(size, LOG_TAIL_BYTES));
    file.seekSync(size - bytes.length, Deno.SeekMode.Start);
    const text = new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
    return size > bytes.length ? `[The end of ${path}]\n${text.replace(/^.*\n(?=[^])/, "")}` : text;
  } finally {
    file.close();
  }
}
