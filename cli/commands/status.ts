import type { Values } from "../../engine/base/json.ts";
import { isContainer } from "../../engine/workflow/plan.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { truncate } from "../../engine/base/text.ts";
import { isHeld } from "../../engine/run/address.ts";
import { enteredPlaces } from "../../engine/run/flow/clear.ts";
import { maskedState } from "../../engine/run/redact.ts";
import { Run } from "../../engine/run/run.ts";
import { innerScope, innerScopes, type Place, rootScope, type Scope } from "../../engine/run/scope.ts";
import { awaitsPerson, type Divergence } from "../../engine/run/state.ts";
import { describeNow } from "../../engine/run/todo.ts";
import type { Driver } from "../../engine/runtime/driver.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";
import { dateAndTime, duration } from "../../engine/base/duration.ts";
import { printable } from "../../engine/base/printable.ts";

const MARKS = { done: "✓", failed: "✗", skipped: "–", running: "▸", pending: "·" };
const MAX_LANES_SHOWN = 12;
const MAX_STEPS_SHOWN = 40;
const MAX_DECISIONS_SHOWN = 10;

export async function status(call: Call): Promise<void> {
  const driver = await call.driver();
  call.print(
    await driver.read((run) => {
      const shown = new Run(run.plan, maskedState(run.snapshot()), run.world);
      return call.has("json")
        ? JSON.stringify(shown.snapshot())
        : describeRun(shown, driver, run.state.local?.diverged);
    }),
  );
}

function describeRun(run: Run, driver: Driver, diverged?: Divergence): string {
  const { slug, workflow, gates, parent, run: { status, reason, pause, lost_proof, outputs = {} } } =
    run.state;
  const edited = status === "running" ? driver.editedFiles(run.plan) : [];
  const head = [
    `${slug}: ${status}  (${workflow.file}${parent ? `, an item of ${parent.slug}` : ""})`,
    diverged
      ? `waiting on you: two clones have moved ${diverged.step}`
      : lost_proof
      ? "waiting on you: files that proved finished work are gone"
      : describeNow(run),
    pause && `${pause.at ? `pauses at ${pause.at}` : "paused"}; "maestro resume" lifts it`,
    edited.length && `halted: ${edited.join(", ")} changed; "maestro rebase --dry-run" shows what that means`,
    reason,
    describeValues(outputs, 200),
  ];
  const rows = rowsOf(run, rootScope(run), driver);
  const decisions = gates.slice(-MAX_DECISIONS_SHOWN).map(({ at, step, option, via, input }) => [
    dateAndTime(at),
    step,
    option,
    `via ${via}`,
    truncate(input ?? "", 60),
  ]);
  const heading = gates.length > decisions.length ? `Decisions (the last of ${gates.length})` : "Decisions";
  return [
    printable(head.filter(Boolean).join("\n")),
    columns([["", "Step", "State", "Visits", "Time", ""], ...rows]),
    decisions.length &&
    `${heading}\n${columns(decisions)}`,
  ].filter(Boolean).join("\n\n");
}

/** The steps that have been entered, with the insides of the containers that are open or failed. */
function rowsOf(run: Run, scope: Scope, driver: Driver): string[][] {
  const places = enteredPlaces(run, scope);
  const shown = places.length > MAX_STEPS_SHOWN
    ? places.filter(({ path }, index) =>
      run.entry(path)!.status === "failed" || index >= places.length - MAX_STEPS_SHOWN
    )
    : places;
  const earlier = places.length - shown.length;
  return [
    ...earlier ? [["", `… ${earlier} earlier steps`, "", "", "", ""]] : [],
    ...shown.flatMap((place) => {
      const { status } = run.entry(place.path)!;
      const opened = status === "running" || status === "failed";
      return [rowOf(run, place, driver), ...opened ? innerRows(run, place, driver) : []];
    }),
  ];
}

function innerRows(run: Run, place: Place, driver: Driver): string[][] {
  const lanes = Object.entries(run.entry(place.path)!.branches ?? {});
  if (!lanes.length) return innerScopes(run, place).flatMap((scope) => rowsOf(run, scope, driver));
  const notable = lanes.length > MAX_LANES_SHOWN
    ? lanes.filter(([, { status }]) => status !== "done")
    : lanes;
  const { node } = place;
  const rows = notable.slice(0, MAX_LANES_SHOWN).flatMap(([id, lane]) =>
    lane.run || !isContainer(node)
      ? [[
        MARKS[lane.status as keyof typeof MARKS] ?? "·",
        `${place.path}[${id}]`,
        lane.status,
        "",
        "",
        `run ${lane.run}`,
      ]]
      : rowsOf(run, innerScope(run, { ...place, node }, id), driver)
  );
  const more = notable.length - MAX_LANES_SHOWN;
  return more > 0 ? [...rows, ["", `… ${more} more`, "", "", "", ""]] : rows;
}

function rowOf(run: Run, { path }: Place, driver: Driver): string[] {
  const entry = run.entry(path)!;
  const { status, visits, outputs, reason, unresolved, branches, items, started_at_ms } = entry;
  const active = run.cursors.has(path);
  const mark = active ? MARKS.running : MARKS[status];
  const lanes = Object.values(branches ?? {});
  const progress = branches &&
    `${lanes.filter((lane) => lane.status === "done").length} of ${(items ?? lanes).length} done`;
  const ms = entry.duration_ms ??
    ((active || status === "running") && started_at_ms ? run.world.now() - started_at_ms : undefined);
  return [
    active && awaitsPerson(entry) ? "?" : mark,
    path,
    stateOf(run, path, driver),
    String(visits),
    ms === undefined ? "" : duration(ms),
    truncate(unresolved ?? reason ?? progress ?? describeValues(outputs, 70), 70),
  ];
}

function stateOf(run: Run, path: string, driver: Driver): string {
  const entry = run.entry(path)!;
  const active = run.cursors.has(path);
  if (active && awaitsPerson(entry)) return "waiting on you";
  if (entry.unresolved) return "blocked";
  if (!active || entry.status !== "pending") return entry.cached ? "done (kept)" : entry.status;
  if (driver.claims.has(entry.token!)) return "in flight";
  return run.state.run.pause?.after || isHeld(run, path) ? "paused" : "ready";
}

function describeValues(values: Values, limit: number): string {
  const pairs = Object.entries(values).filter(([name]) => name !== "log" && name !== "ok");
  return truncate(pairs.map(([name, value]) => `${name}=${truncate(toText(value), limit)}`).join(" "), limit);
}
