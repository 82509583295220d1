/**
 * What the page shows of a run, worked out the same way on the server and in the offline page.
 *
 * @module
 */
import { decodeText } from "../engine/base/text.ts";
import type { JournalRecord } from "../engine/run/change.ts";
import type { Trace } from "../engine/run/events.ts";
import { gateAction } from "../engine/run/questions/gates.ts";
import { lineageOf } from "../engine/run/history/lineage.ts";
import { timelineOf } from "../engine/run/history/timeline.ts";
import { commandLine, scriptAction } from "../engine/run/tasks/launch.ts";
import { agentAction } from "../engine/run/tasks/prompt.ts";
import { Run } from "../engine/run/run.ts";
import { locate } from "../engine/run/scope.ts";
import { frontierOf, questionsOf } from "../engine/run/serve.ts";
import type { State } from "../engine/run/state.ts";
import type { Files } from "../engine/run/world.ts";
import type { Values } from "../engine/base/json.ts";
import type { Plan } from "../engine/workflow/plan.ts";
import type { RunFile, RunView, StepTexts } from "./protocol.ts";
import { standingOf } from "./standing.ts";

const MAX_MOMENTS = 400;
const MAX_SHOWN_BYTES = 4 * 2 ** 20;

const IMAGE_TYPES = new Map([["png", "png"], ["jpg", "jpeg"], ["jpeg", "jpeg"], ["gif", "gif"], [
  "webp",
  "webp",
], ["svg", "svg+xml"]]);

const NO_FILES: Files = {
  kind: () => "missing",
  read: () => undefined,
  hash: () => undefined,
  list: () => [],
  glob: () => [],
  write: () => {},
  remove: () => {},
};

/** A run that is only looked at, away from its project. */
export function detachedRun(plan: Plan, state: State, config: Values = {}): Run {
  const nothing = (): undefined => undefined;
  const world = {
    now: Date.now,
    files: NO_FILES,
    config,
    env: nothing,
    memory: () => ({}),
    recall: nothing,
    remember: nothing,
    root: ".",
  };
  return new Run(plan, state, world);
}

export function viewOf(run: Run, records: JournalRecord[], edited: string[]): RunView {
  const frontier = frontierOf(run);
  const timeline = timelineOf(records);
  return {
    plan: run.plan,
    state: run.snapshot(),
    standing: standingOf(run, edited),
    questions: questionsOf(run, frontier),
    held: frontier.held,
    edited,
    routes: routesIn(lineageOf(records).flatMap(({ trace }) => trace ?? [])),
    timeline: timeline.slice(-MAX_MOMENTS),
    earlier: Math.max(timeline.length - MAX_MOMENTS, 0),
  };
}

/** Names each route that was followed: `review>routes.0`, `approve>options.publish`, `test>on_fail`. */
export function routesIn(traces: Trace[]): string[] {
  const names = traces.flatMap((trace) =>
    trace.kind === "routed"
      ? `${trace.step}>${trace.choice === undefined ? trace.by : `${trace.by}s.${trace.choice}`}`
      : []
  );
  return [...new Set(names)];
}

/** What a step that has been entered is asked to do, from the run's values as they are now. */
export function briefOf(run: Run, step: string): StepTexts {
  const { node } = locate(run, step);
  const entry = run.entry(step);
  if (!entry?.node_type || entry.unresolved || (entry.status === "skipped" && !entry.token)) return {};
  if (node.type === "agent") {
    return { prompt: agentAction(run, step).prompt, rerendered: !run.cursors.has(step) };
  }
  if (node.type === "gate") return { prompt: gateAction(run, step).prompt, rerendered: true };
  return node.type === "script" ? { command: commandLine(scriptAction(run, step).argv) } : {};
}

/** Whether a path is an artifact of a step, or a file that a gate shows or showed. Nothing else is served. */
export function belongsTo({ steps, gates }: State, path: string): boolean {
  return [...Object.values(steps), ...gates].some((entry) =>
    Object.hasOwn(entry.shown ?? {}, path) || ("artifact" in entry && entry.artifact?.includes(path))
  );
}

/** `size` is absent when there is no such file. */
export async function runFileOf(
  path: string,
  size: number | undefined,
  bytes: () => Promise<Uint8Array>,
): Promise<RunFile> {
  if (size === undefined) return { absent: "This file does not exist yet." };
  if (size > MAX_SHOWN_BYTES) {
    return { absent: `This file is over ${MAX_SHOWN_BYTES / 2 ** 20} MB. Open it in your editor.` };
  }
  const type = IMAGE_TYPES.get(path.split(".").at(-1)!.toLowerCase());
  const content = await bytes();
  if (type) {
    const base64 = btoa(Array.from(content, (byte) => String.fromCharCode(byte)).join(""));
    return { image: `data:image/${type};base64,${base64}` };
  }
  const text = decodeText(content);
  return text === undefined ? { absent: "This file is not UTF-8 text. Open it in your editor." } : { text };
}
