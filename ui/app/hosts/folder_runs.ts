import { type JournalRecord, replay } from "../../../engine/run/change.ts";
import { type RunSummary, summaryOf } from "../../../engine/run/history/summary.ts";
import { sharedPath } from "../../../engine/run/ledger/files.ts";
import { addFormat1 } from "../../../engine/run/ledger/format1.ts";
import { withSources } from "../../../engine/run/ledger/plans.ts";
import { headsOf, historyOf } from "../../../engine/run/ledger/records.ts";
import {
  isSharedFile,
  parseShared,
  type SharedLedger,
  sharedPlan,
} from "../../../engine/run/ledger/shared.ts";
import type { Run } from "../../../engine/run/run.ts";
import { RUNS_FOLDER, type State } from "../../../engine/run/state.ts";
import type { Plan } from "../../../engine/workflow/plan.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import { normalizeText } from "../../../engine/base/text.ts";
import { briefOf, detachedRun, runFileOf, viewOf } from "../../runs.ts";
import type { Folder } from "./folder.ts";
import type { RunReader } from "./host.ts";

const MAX_ANCESTORS = 16;

/** Reads runs from their shared ledgers. Without the driver's lock, it may look but never write, nor merge. */
export function folderRuns(folder: Folder): RunReader {
  const text = async (path: string): Promise<string | undefined> => {
    const found = await folder.text(path);
    return found && normalizeText(found);
  };
  const fileNames = async (slug: string): Promise<string[]> =>
    (await folder.entries(sharedPath(slug, "records"))).map(({ name }) => name).filter(isSharedFile).sort();
  const readShared = async (slug: string): Promise<SharedLedger> => {
    const files = (await fileNames(slug)).map(async (
      name,
    ): Promise<[string, string]> => [name, await text(`${sharedPath(slug, "records")}/${name}`) ?? ""]);
    const shared = parseShared(slug, await Promise.all(files));
    const journal = await text(sharedPath(slug, "oldJournal"));
    if (journal) {
      addFormat1(shared, slug, { journal, plan: await text(sharedPath(slug, "oldPlan")) }, folder.root.name);
    }
    return shared;
  };
  /** Of several lines, the one that has got furthest. */
  const history = ({ records }: SharedLedger): JournalRecord[] => {
    const whole = [...records.values()].every(({ parents }) => parents.every((id) => records.has(id)));
    return whole && records.size ? historyOf(records, headsOf(records.values())[0].id) : [];
  };
  const planOf = async (
    shared: SharedLedger,
    { workflow, parent }: State,
    depth = 0,
  ): Promise<Plan | undefined> => {
    const plan = sharedPlan(shared, workflow.plan);
    if (plan || !parent || depth > MAX_ANCESTORS) return plan;
    const above = await readShared(parent.slug);
    return await planOf(above, { ...replay(history(above)), workflow }, depth + 1);
  };
  const load = async (slug: string): Promise<{ run: Run; records: JournalRecord[] }> => {
    const shared = await readShared(slug);
    const records = history(shared);
    const state = records.length ? replay(records) : undefined;
    const plan = state && await planOf(shared, state);
    if (!plan) {
      throw new MaestroError("setup", `Cannot read run "${slug}"`, `See "maestro status --slug ${slug}"`);
    }
    const sources = new Map<string, string | undefined>();
    for (const file of Object.keys(plan.files)) sources.set(file, await text(file));
    return { run: detachedRun(withSources(plan, (file) => sources.get(file)), state), records };
  };
  return {
    async list() {
      const rows: RunSummary[] = [];
      for (const { name } of await folder.entries(RUNS_FOLDER)) {
        const records = await readShared(name).then(history, () => []);
        if (records.length) rows.push(summaryOf(replay(records)));
      }
      return rows.sort((a, b) => b.updated_at!.localeCompare(a.updated_at!));
    },
    async view(slug, since) {
      const names = await fileNames(slug);
      const stamp = `${names.length} ${names.at(-1)} ${
        (await folder.file(sharedPath(slug, "oldJournal")))?.size
      }`;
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
