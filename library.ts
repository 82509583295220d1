// The parts of the library that come with the SDLC pack, as the command line's do.
import { builtinsOf } from "./engine/builtins/catalog.ts";
import type { Builtins, Pack } from "./engine/pack.ts";
import { findRoot, Project as BareProject } from "./engine/store/project.ts";
import { SDLC_PACK } from "./workflows/builtins/pack.ts";
import { REPOS_FOLDER } from "./workflows/builtins/repos_folder.ts";

const DEFAULT_PACKS: readonly Pack[] = [SDLC_PACK];

/** The built-ins of the engine and of the SDLC pack. */
export const BUILTINS: Builtins = builtinsOf(DEFAULT_PACKS);

/** A folder that workflows run in: usually a git repository. */
export class Project extends BareProject {
  /** @param packs Those whose built-ins its workflows may call; by default the SDLC pack. */
  constructor(root: string, packs: readonly Pack[] = DEFAULT_PACKS) {
    super(root, packs);
  }
}

/** The project around a folder, as the command line would find it. */
export function findProject(folder: string = Deno.cwd(), packs?: readonly Pack[]): Project {
  return new Project(findRoot(folder, REPOS_FOLDER), packs);
}
