import { projectPath } from "../base/paths.ts";
import type { Tier } from "./plan.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS, SKILL_FOLDERS, type Sources } from "./sources.ts";

export interface LocatedWorkflow {
  file: string;
  tier: Tier;
  /** The package workflow of the same id, which this one hides. */
  shadows?: string;
}

/** What follows a workflow's id in its file's name, in order of preference. */
const ENDINGS = [".yaml", ".yml", ".json", "/workflow.yaml", "/workflow.json"];

/**
 * Finds a workflow by its project-relative path, or else by id. `from` is the tier of the workflow that asks:
 * an id in a package workflow never resolves to a self-serve one.
 */
export function locateWorkflow(idOrPath: string, sources: Sources, from?: Tier): LocatedWorkflow | undefined {
  const path = projectPath(idOrPath);
  if (path === undefined) return undefined;
  const isId = !path.includes("/") && !/\.(?:ya?ml|json)$/i.test(path);
  if (isId) {
    const packaged = fileIn(PACKAGE_WORKFLOWS, path, sources);
    const own = from === "package" ? undefined : fileIn(SELF_SERVE_WORKFLOWS, path, sources);
    if (own) return { file: own, tier: "self-serve", ...(packaged && { shadows: packaged }) };
    if (packaged) return { file: packaged, tier: "package" };
  }
  if (sources.read(path) !== undefined) return { file: path, tier: tierOf(path) };
  // Where `maestro register` puts a workflow.
  const registered = isId ? SKILL_FOLDERS.flatMap((folder) => fileIn(folder, path, sources) ?? []) : [];
  return registered.length ? { file: registered[0], tier: "package" } : undefined;
}

/** The ids that `locateWorkflow` could find. */
export function workflowIds(sources: Sources, from?: Tier): string[] {
  const folders = from === "package" ? [PACKAGE_WORKFLOWS] : [PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS];
  return [...new Set(folders.flatMap((folder) => idsIn(folder, sources)))].sort();
}

/** The file of every workflow in some folders: by default in either tier, shadowed ones too. */
export function workflowFiles(
  sources: Sources,
  folders = [PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS],
): string[] {
  return folders
    .flatMap((folder) => idsIn(folder, sources).map((id) => fileIn(folder, id, sources)!));
}

function idsIn(folder: string, sources: Sources): string[] {
  const ids = new Set(sources.list(folder).map((name) => name.replace(/\.(?:ya?ml|json)$/, "")));
  // An id has no dot, which sets a workflow apart from its scenarios, such as `review.test.yaml`.
  return [...ids].filter((id) => !id.includes(".") && fileIn(folder, id, sources));
}

/** The tier that a file's place gives it, under any spelling that some file system takes for `.workflows`. */
export function tierOf(file: string): Tier {
  const folders = (projectPath(file) ?? file).toUpperCase().toLowerCase().split("/").slice(0, -1);
  // Windows ignores trailing dots, spaces and stream names, and knows the folder by a short name too.
  const isSelfServe = (name: string): boolean => /^(?:\.workflows[. ]*(?::.*)?|workfl~\d+)$/.test(name);
  return folders.some(isSelfServe) ? "self-serve" : "package";
}

/** Every file of an id in one folder. The first is the one that runs, and hides the rest. */
export function filesOfId(folder: string, id: string, sources: Sources): string[] {
  return ENDINGS.map((ending) => `${folder}/${id}${ending}`).filter((file) =>
    sources.read(file) !== undefined
  );
}

function fileIn(folder: string, id: string, sources: Sources): string | undefined {
  return ENDINGS.map((ending) => `${folder}/${id}${ending}`).find((file) => sources.read(file) !== undefined);
}
