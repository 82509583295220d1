import { MaestroError } from "../../engine/base/errors.ts";
import { truncate } from "../../engine/base/text.ts";
import { sleep } from "../../engine/host/sleep.ts";
import { type Moment, timelineOf } from "../../engine/run/history/timeline.ts";
import { findPlace, isWithinStep, locate } from "../../engine/run/scope.ts";
import { awaitsPerson } from "../../engine/run/state.ts";
import { describeMarks } from "../../engine/workflow/overlays/marks.ts";
import type { Call } from "../../engine/runtime/command.ts";
import type { Driver } from "../../engine/runtime/driver.ts";
import { columns } from "../terminal/columns.ts";

const POLL_MS = 250;

/** A moment; or, for a follower, the fact that a person is being asked. */
type Entry = Omit<Moment, "kind"> & { kind: Moment["kind"] | "waiting" };

export async function log(call: Call): Promise<void> {
  const last = call.number("last") ?? Infinity;
  if (last < 1) throw new MaestroError("usage", `--last needs a number above 0, not ${last}`);
  const driver = await call.driver();
  const within = call.text("step");
  if (within !== undefined) await driver.read((run) => locate(run, within));
  const isWanted = ({ step }: Entry): boolean =>
    within === undefined || (step !== undefined && isWithinStep(step, within));
  if (call.has("follow")) {
    let limit = last;
    for await (const entries of follow(driver)) {
      for (const entry of entries.filter(isWanted).slice(-limit)) {
        call.print(
          call.has("json") ? { slug: driver.slug, ...entry } : rowOf(entry).filter(Boolean).join("  "),
        );
      }
      limit = Infinity;
    }
    return;
  }
  const moments = (await momentsOf(driver)).filter(isWanted).slice(-last);
  if (call.has("json")) return call.print({ slug: driver.slug, timeline: moments });
  const rows = moments.map(rowOf)
    .map(([time, ...rest], index, all) => [all[index - 1]?.[0] === time ? "" : time, ...rest]);
  call.print(columns([["Time (UTC)", "Step", "What happened"], ...rows]));
}

function rowOf({ at, step = "", text }: Entry): string[] {
  return [at.replace("T", " ").slice(0, 19), step, truncate(text, 300)];
}

async function momentsOf(driver: Driver): Promise<Moment[]> {
  const timeline = timelineOf(await driver.journal());
  return await driver.read((run) =>
    timeline.map((moment) => {
      const overlay = moment.kind === "entered" && findPlace(run, moment.step!)?.node.overlay;
      return overlay ? { ...moment, overlay, text: `${moment.text} (${describeMarks(overlay)})` } : moment;
    })
  ).catch((error) => {
    // The journal can be told even when the run's plan is lost.
    if (error instanceof MaestroError) return timeline;
    throw error;
  });
}

/** Gives all that has happened, then what is new each time that the run moves, until it has ended. */
async function* follow(driver: Driver): AsyncGenerator<Entry[]> {
  // By time as well, since a merge or a fresh start uses numbers again.
  const recordOf = ({ seq, at }: Entry): string => `${seq} ${at}`;
  const told = new Set<string>();
  let asked = new Set<string>();
  for (;;) {
    const version = driver.ledger.version();
    // Read before the journal, which then holds all that led here.
    const { isOver, questions } = await driver.read(({ state: { seq, updated_at: at, run, steps } }) => ({
      isOver: run.status !== "running",
      questions: new Map<string, Entry>(
        run.cursors.filter((step) => awaitsPerson(steps[step])).map((step) => [
          `${step} ${steps[step].token}`,
          { seq, at, step, kind: "waiting", text: "waits for a person" },
        ]),
      ),
    }));
    const moments = (await momentsOf(driver)).filter((moment) => !told.has(recordOf(moment)));
    for (const moment of moments) told.add(recordOf(moment));
    const waiting = [...questions].flatMap(([key, entry]) => asked.has(key) ? [] : entry);
    asked = new Set(questions.keys());
    yield [...moments, ...waiting].sort((one, other) => one.seq - other.seq);
    if (isOver) return;
    while (driver.ledger.version() === version) await sleep(POLL_MS);
  }
}
