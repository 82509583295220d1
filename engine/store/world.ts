import { isValues, tryParseJson, type Values } from "../base/json.ts";
import { sharedPath, withRoot } from "../run/ledger/files.ts";
import type { State } from "../run/state.ts";
import type { CachedResult, World } from "../run/world.ts";
import { readText, replaceFile } from "./disk.ts";
import type { Ledger } from "./ledger.ts";
import { LOCAL_FOLDER, STORE_FOLDER } from "./project.ts";
import { copiesInUse, withCopies } from "./run_files.ts";

const CACHE_FORMAT = 1;

/** The real surroundings of one run. */
export function worldOf(ledger: Ledger, state: Pick<State, "memory">, config: Values): World {
  const { project, slug, values } = ledger;
  const { root, files } = project;
  const copies = copiesInUse(ledger);
  let memory: Values | undefined;
  let names: string[] | undefined;
  return {
    root,
    files: withCopies(files, copies),
    copies,
    config,
    now: Date.now,
    env: (name) => Deno.env.get(name),
    envNames: () => names ??= Object.keys(Deno.env.toObject()),
    memory() {
      // A run of the Python reference has its snapshot in a file.
      const stored = memory ?? values.find(state.memory?.sha256 ?? "") ??
        tryParseJson(files.read(sharedPath(slug, "oldMemory")) ?? "");
      return memory = isValues(stored) ? stored : {};
    },
    recall(key) {
      // Format 1 kept the cache outside the store, and wrote the project's location as a mark.
      const [text] = [STORE_FOLDER, LOCAL_FOLDER].flatMap((folder) =>
        readText(`${root}/${folder}/cache/${key}.json`) ?? []
      );
      const stored = tryParseJson(withRoot(text ?? "", root));
      return isValues(stored) && stored.format === CACHE_FORMAT
        ? stored as unknown as CachedResult
        : undefined;
    },
    remember(key, result) {
      const text = JSON.stringify({ format: CACHE_FORMAT, ...result });
      replaceFile(project.store(`cache/${key}.json`), text);
    },
  };
}
