// What a run leaves to commit, and the memory that a run with large results takes.
import { join } from "pathe";
import { sharedPath } from "../../engine/run/ledger/files.ts";
import { INIT, SLUG } from "./calls.ts";
import { type Rig, Scratch } from "./rig.ts";
import { repositoryOf, timeQuickChange } from "./whole_runs.ts";
import { map, range } from "./workflows.ts";

const RESULTS = 300;
const RESULT_BYTES = 100_000;

export async function* benchSizes(rig: Rig): AsyncGenerator<string[]> {
  yield ["Measure", "Maestro", "Target"];

  using shop = repositoryOf(rig, 100);
  await timeQuickChange(rig, shop, "bench");
  const kb = sharedBytes(join(shop.root, "shop")) / 1_000;
  yield ["Shared ledger of a finished `quick-change`", `${kb.toFixed(1)} KB`, judged("15 KB", kb <= 15)];

  const script = { id: "do", type: "script", run: ["cat", "results/${loop.item}.json"], outputs: ["text"] };
  using scripted = withResults(script);
  yield* mapRows("by `run`", scripted, [scripted.peakMemory([...rig.maestro, "run", "main.yaml", ...SLUG])]);

  using led = withResults({ id: "do", instruction: "Write part ${loop.item}.", outputs: ["text"] });
  led.run([...rig.maestro, ...INIT]);
  const peaks = range(RESULTS).map((item) => {
    const report = ["--step", `each[${item}]/do`, "--outputs-file", `results/${item}.json`];
    return led.peakMemory([...rig.maestro, "complete", ...SLUG, ...report]);
  });
  yield* mapRows("by `complete`", led, peaks);
}

/** A map of that step, and a file with a different result for each item. */
function withResults(step: Parameters<typeof map>[1]): Scratch {
  const scratch = new Scratch(map(RESULTS, step));
  for (const item of range(RESULTS)) {
    const text = range(RESULT_BYTES / 8).map((word) => `${item}.${word}`).join(" ").slice(0, RESULT_BYTES);
    scratch.write(`results/${item}.json`, JSON.stringify({ text: text.padEnd(RESULT_BYTES) }));
  }
  return scratch;
}

function* mapRows(how: string, { root }: Scratch, peaks: (number | undefined)[]): Generator<string[]> {
  const name = `A map of ${RESULTS} results of ${RESULT_BYTES / 1_000} KB, ${how}`;
  const ratio = sharedBytes(root) / (RESULTS * RESULT_BYTES);
  yield [`${name}: shared ledger`, `${ratio.toFixed(2)}x the data`, judged("1.2x", ratio <= 1.2)];
  const mb = Math.max(...peaks.map(Number));
  if (mb) yield [`${name}: peak memory`, `${mb.toFixed(0)} MB`, judged("250 MB", mb <= 250)];
}

function sharedBytes(root: string): number {
  const folder = join(root, sharedPath("bench", "records"));
  return [...Deno.readDirSync(folder)].reduce(
    (sum, { name }) => sum + Deno.statSync(join(folder, name)).size,
    0,
  );
}

function judged(limit: string, met: boolean): string {
  return `${limit} at most: ${met ? "met" : "**missed**"}`;
}
