/**
 * Reading the files that a run names, without leaving the project.
 *
 * @module
 */
import { relative } from "pathe";
import { unlessMissing } from "../../engine/store/disk.ts";
import { GIT_FILE } from "../../engine/store/files.ts";
import { readEnd } from "../../engine/store/log_tail.ts";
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
  const end = real && unlessMissing(() => readEnd(real, LOG_TAIL_BYTES));
  if (!end) return undefined;
  return end.isCut ? `[The end of ${path}]\n${end.text.replace(/^.*\n(?=[^])/, "")}` : end.text;
}
