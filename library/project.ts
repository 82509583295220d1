// A project as a program sees it. Like the command line's, it comes with the SDLC pack.
import { builtinsOf } from "../engine/builtins/catalog.ts";
import * as compiler from "../engine/operations/compile.ts";
import * as runs from "../engine/operations/runs.ts";
import type { Builtins, Files, Pack, Values } from "../engine/pack.ts";
import type { RunSummary } from "../engine/run/history/summary.ts";
import { findRoot, Project as EngineProject } from "../engine/store/project.ts";
import type { Sources } from "../engine/workflow/sources.ts";
import { SDLC_PACK } from "../workflows/builtins/pack.ts";
import { REPOS_FOLDER } from "../workflows/builtins/repos_folder.ts";

const DEFAULT_PACKS: readonly Pack[] = [SDLC_PACK];

/** The built-ins of the engine and of the SDLC pack. */
export const BUILTINS: Builtins = builtinsOf(DEFAULT_PACKS);

/** A folder that workflows run in: usually a git repository. */
export interface Project {
  /** A real, absolute path with `/`. */
  readonly root: string;
  /** Its files, by project-relative path. */
  readonly files: Files;
  /** Reads `maestro.config.yaml`. */
  config(): Promise<Values>;
  /** The names of its runs. */
  slugs(): string[];
}

class ProjectWithPacks extends EngineProject {
  /** See the type of this constant. */
  constructor(root: string, packs: readonly Pack[] = DEFAULT_PACKS) {
    super(root, packs);
  }
}

/** Opens a folder. Its workflows may call the built-ins of `packs`: by default, the SDLC pack's. */
export const Project: new (root: string, packs?: readonly Pack[]) => Project = ProjectWithPacks;

/** Every `Project` is the engine's own, under a narrower type. */
export function engineProject(project: Project): EngineProject {
  if (project instanceof EngineProject) return project;
  throw new TypeError("Cannot use a project that was not made with new Project() or findProject()");
}

/** The project around a folder, as the command line would find it. */
export function findProject(folder: string = Deno.cwd(), packs?: readonly Pack[]): Project {
  return new Project(findRoot(folder, REPOS_FOLDER), packs);
}

/** What `compile` needs in order to read a project's workflows. */
export function sourcesOf(project: Project): Sources {
  return compiler.sourcesOf(engineProject(project));
}

/**
 * Compiles a workflow named by its id or project-relative path.
 *
 * @throws {LintError} If it has errors.
 */
export function compileOrRefuse(project: Project, idOrPath: string): compiler.CompiledWorkflow {
  return compiler.compileOrRefuse(engineProject(project), idOrPath);
}

/** A row for each of a project's runs. */
export function listRuns(project: Project): Promise<RunSummary[]> {
  return runs.listRuns(engineProject(project));
}
