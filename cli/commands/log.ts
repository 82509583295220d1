import { MaestroError } from "../../engine/base/errors.ts";
import { truncate } from "../../engine/base/text.ts";
import { timelineOf } from "../../engine/run/history/timeline.ts";
import { isWithin, locate } from "../../engine/run/scope.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";

export async function log(call: Call): Promise<void> {
  const last = call.number("last") ?? Infinity;
  if (last < 1) throw new MaestroError("usage", `--last needs a number above 0, not ${last}`);
  const driver = await call.driver();
  const within = call.text("step");
  if (within !== undefined) await driver.read((run) => locate(run, within));
  const moments = timelineOf(await driver.journal())
    .filter(({ step }) => within === undefined || (step !== undefined && isWithin(step, within)))
    .slice(-last);
  if (call.has("json")) return call.print({ slug: driver.slug, timeline: moments });
  const rows = moments.map(({ at, step = "", text }, index) => {
    const time = at.replace("T", " ").slice(0, 19);
    return [moments[index - 1]?.at.startsWith(at.slice(0, 19)) ? "" : time, step, truncate(text, 300)];
  });
  call.print(columns([["Time (UTC)", "Step", "What happened"], ...rows]));
}
