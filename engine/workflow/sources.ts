import type { BuiltinCatalog } from "./builtin_spec.ts";

export interface SkillInfo {
  name: string;
  /** The project-relative folder that holds its `SKILL.md`. */
  directory: string;
  description?: string;
  /** Relative to `directory`. */
  entryScript?: string;
  /** Why the `entry_script` that its text names cannot be read. */
  scriptFault?: string;
}

/** All that the compiler may ask of the world, so that it runs on a disk, in a test and in a browser. */
export interface Sources {
  /** The text of a project-relative file; `undefined` when there is none. */
  read(path: string): string | undefined;
  /** The names in a project-relative folder; empty when there is none. */
  list(directory: string): string[];
  /** Those that `call:` and `checks:` may name. */
  builtins: BuiltinCatalog;
}

/** Where skills are sought, in order. */
export const SKILL_FOLDERS = [".agents/skills", ".claude/skills", ".cursor/skills"] as const;

export const PACKAGE_WORKFLOWS = ".maestro/workflows";
export const SELF_SERVE_WORKFLOWS = ".workflows";
export const PROJECT_OVERLAYS = ".maestro/overlays";
export const SELF_SERVE_OVERLAYS = ".workflows/overlays";
/** Holds a copy of each installed team pack, in a folder of its name. */
export const TEAM_PACKS = ".maestro/packs";
/** What makes a folder a team pack. */
export const PACK_MANIFEST = "maestro-pack.yaml";
/** The `config` of all the team packs, which `CONFIG_FILE` overrides. */
export const CONFIG_DEFAULTS = ".maestro/config-defaults.json";
/** What `maestro install` wrote. */
export const INSTALL_RECORD = ".maestro/install.json";
export const CONFIG_FILE = "maestro.config.yaml";

/** So that a file is read once, and cannot change between being found and being used. */
export function readingOnce(sources: Sources): Sources {
  const texts = new Map<string, string | undefined>();
  return {
    builtins: sources.builtins,
    list: (directory) => sources.list(directory),
    read(path) {
      if (!texts.has(path)) texts.set(path, sources.read(path));
      return texts.get(path);
    },
  };
}
