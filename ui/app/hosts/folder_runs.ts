import { type JournalRecord, replay } from "../../../engine/run/change.ts";
import { type RunSummary, summaryOf } from "../../../engine/run/history/summary.ts";
import type { Run } from "../../../engine/run/run.ts";
import { runFolder, RUNS_FOLDER, type State, STATE_FORMAT } from "../../../engine/run/state.ts";
import { withRoot } from "../../../engine/store/portable.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import { isValues, tryParseJson } from "../../../engine/base/json.ts";
import { normalizeText } from "../../../engine/base/text.ts";
import { briefOf, detachedRun, runFileOf, viewOf } from "../../runs.ts";
import type { Folder } from "./folder.ts";
import type { RunReader } from "./host.ts";

/** Reads runs from their tracked files. Without the driver's lock, it may look but never write. */
export function folderRuns(folder: Folder): RunReader {
  const load = async (slug: string): Promise<{ run: Run; records: JournalRecord[] }> => {
    const [journal, plan] = await Promise.all(
      ["journal.jsonl", "plan.json"].map((name) => folder.text(`${runFolder(slug)}/${name}`)),
    );
    if (!journal || !plan) {
      throw new MaestroError("setup", `Cannot read run "${slug}"`, `See "maestro status --slug ${slug}"`);
    }
    // The last line may be half written. Replaying takes its records over, so the timeline gets its own.
    const records = (): JournalRecord[] =>
      withRoot(normalizeText(journal), folder.root.name).split("\n").flatMap((line) =>
        tryParseJson(line) as unknown as JournalRecord ?? []
      );
    return { run: detachedRun(JSON.parse(normalizeText(plan)), replay(records())), records: records() };
  };
  return {
    async list() {
      const rows: RunSummary[] = [];
      for (const { name } of await folder.entries(RUNS_FOLDER)) {
        const state = tryParseJson(await folder.text(`${runFolder(name)}/state.yaml`) ?? "");
        if (isValues(state) && state.format === STATE_FORMAT) rows.push(summaryOf(state as unknown as State));
      }
      return rows.sort((a, b) => b.updated_at!.localeCompare(a.updated_at!));
    },
    async view(slug, since) {
      const journal = await folder.file(`${runFolder(slug)}/journal.jsonl`);
      const stamp = `${journal?.size} ${journal?.lastModified}`;
      if (stamp === since) return { stamp };
      const { run, records } = await load(slug);
      return { stamp, value: viewOf(run, records, []) };
    },
    step: async (slug, step) => briefOf((await load(slug)).run, step),
    async file(_slug, path) {
      const file = await folder.file(path);
      return runFileOf(path, file?.size, async () => new Uint8Array(await file!.arrayBuffer()));
    },
  };
}
