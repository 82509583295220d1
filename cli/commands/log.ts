import { MaestroError } from "../../engine/base/errors.ts";
import { truncate } from "../../engine/base/text.ts";
import { timelineOf } from "../../engine/run/history/timeline.ts";
import { findPlace, isWithin, locate } from "../../engine/run/scope.ts";
import { describeMarks } from "../../engine/workflow/overlays/marks.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";

export async function log(call: Call): Promise<void> {
  const last = call.number("last") ?? Infinity;
  if (last < 1) throw new MaestroError("usage", `--last needs a number above 0, not ${last}`);
  const driver = await call.driver();
  const within = call.text("step");
  if (within !== undefined) await driver.read((run) => locate(run, within));
  const timeline = timelineOf(await driver.journal())
    .filter(({ step }) => within === undefined || (step !== undefined && isWithin(step, within)))
    .slice(-last);
  const moments = await driver.read((run) =>
    timeline.map((moment) => {
      const overlay = moment.kind === "entered" && findPlace(run, moment.step!)?.node.overlay;
      return overlay ? { ...moment, overlay, text: `${moment.text} (${describeMarks(overlay)})` } : moment;
    })
  ).catch((error) => {
    // The journal can be told even when the run's plan is lost.
    if (error instanceof MaestroError) return timeline;
    throw error;
  });
  if (call.has("json")) return call.print({ slug: driver.slug, timeline: moments });
  const rows = moments.map(({ at, step = "", text }, index) => {
    const time = at.replace("T", " ").slice(0, 19);
    return [moments[index - 1]?.at.startsWith(at.slice(0, 19)) ? "" : time, step, truncate(text, 300)];
  });
  call.print(columns([["Time (UTC)", "Step", "What happened"], ...rows]));
}
