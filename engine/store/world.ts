import { isValues, tryParseJson, type Values } from "../base/json.ts";
import { runFolder } from "../run/state.ts";
import type { CachedResult, World } from "../run/world.ts";
import { readText, replaceFile } from "./disk.ts";
import { withoutRoot, withRoot } from "./portable.ts";
import { LOCAL_FOLDER, type Project } from "./project.ts";

export const MEMORY_SNAPSHOT = "memory-snapshot.json";

const CACHE_FORMAT = 1;

/** The real surroundings of one run. */
export function worldOf(project: Project, slug: string, config: Values, memory?: Values): World {
  const { root, files } = project;
  return {
    root,
    files,
    config,
    now: Date.now,
    env: (name) => Deno.env.get(name),
    memory() {
      const stored = memory ?? tryParseJson(files.read(`${runFolder(slug)}/${MEMORY_SNAPSHOT}`) ?? "");
      return memory = isValues(stored) ? stored : {};
    },
    recall(key) {
      const stored = tryParseJson(
        withRoot(readText(`${root}/${LOCAL_FOLDER}/cache/${key}.json`) ?? "", root),
      );
      return isValues(stored) && stored.format === CACHE_FORMAT
        ? stored as unknown as CachedResult
        : undefined;
    },
    remember(key, result) {
      const text = withoutRoot(JSON.stringify({ format: CACHE_FORMAT, ...result }), root);
      replaceFile(project.local(`cache/${key}.json`), text);
    },
  };
}
