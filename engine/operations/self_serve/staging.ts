/**
 * Checks workflows where they are about to be written, so that a refusal leaves the project as it was.
 *
 * @module
 */
import { compile } from "../../workflow/compile.ts";
import { readDocument } from "../../workflow/document/document.ts";
import { MaestroError } from "../../base/errors.ts";
import { isValues } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import type { Problem } from "../../workflow/problem.ts";
import type { Sources } from "../../workflow/sources.ts";
import type { Project } from "../../store/project.ts";
import { LintError, sourcesOf } from "../compile.ts";

/** The text that each file will have; `undefined` for one that will be gone. */
export type Changes = Map<string, string | undefined>;

const WORKFLOW_FILE = /(?:^|\/)([^/]+?)(?:\/workflow)?\.(?:ya?ml|json)$/i;

/**
 * Compiles `file` as if the changes had been made.
 *
 * @throws {LintError} If it has errors.
 */
export function compileStaged(
  project: Project,
  changes: Changes,
  file: string,
): { plan: Plan; warnings: Problem[] } {
  const { plan, problems } = compile(file, stagedSources(project, changes));
  if (plan) return { plan, warnings: problems };
  throw new LintError(file, problems);
}

function stagedSources(project: Project, changes: Changes): Sources {
  const sources = sourcesOf(project);
  return { ...sources, read: (path) => changes.has(path) ? changes.get(path) : sources.read(path) };
}

/** Writes before it removes, so that a crash in between loses nothing. */
export function applyChanges({ files }: Project, changes: Changes): void {
  for (const [file, text] of changes) if (text !== undefined) files.write(file, text);
  for (const [file, text] of changes) if (text === undefined) files.remove(file);
}

/** The id that a file's name gives it: `a` for `a.json` and for `a/workflow.json`. */
export function idOfFile(file: string): string | undefined {
  return WORKFLOW_FILE.exec(file)?.[1];
}

/** The id that a workflow's own text gives it. */
export function declaredId(text: string): string | undefined {
  const { tree } = readDocument("", text);
  const id = isValues(tree) ? tree.id ?? tree.name : undefined;
  return id === undefined || id === null ? undefined : String(id);
}

/** @throws {MaestroError} Unless the id is a safe file name with no dot, which listings would pass over. */
export function checkId(id: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}\p{M}_ -]{0,99}$/u.test(id) && !id.endsWith(" ")) {
    return id.normalize();
  }
  throw new MaestroError(
    "usage",
    `Cannot use ${JSON.stringify(id)} as the id of a workflow`,
    'Use up to 100 letters and digits, with "-" or "_" between them',
  );
}
