import {
  Ban,
  Check,
  CircleDashed,
  FileWarning,
  Hand,
  LoaderCircle,
  type LucideIcon,
  OctagonAlert,
  Pause,
  SkipForward,
  X,
} from "lucide-react";
import type { Run } from "../../../engine/run/run.ts";
import type { Lane } from "../../../engine/run/state.ts";
import type { RunRow, Standing } from "../../protocol.ts";
import type { Tone } from "../canvas/looks.ts";

export type Status = Standing | "skipped" | "idle";

/** Most urgent first. */
export const STATUSES: Record<Status, { words: string; tone: Tone; icon: LucideIcon }> = {
  waiting: { words: "Needs you", tone: "amber", icon: Hand },
  failed: { words: "Failed", tone: "red", icon: X },
  halted: { words: "Halted", tone: "pink", icon: FileWarning },
  stuck: { words: "Stuck", tone: "red", icon: OctagonAlert },
  running: { words: "Running", tone: "blue", icon: LoaderCircle },
  paused: { words: "Paused", tone: "grey", icon: Pause },
  done: { words: "Done", tone: "green", icon: Check },
  cancelled: { words: "Cancelled", tone: "grey", icon: Ban },
  skipped: { words: "Skipped", tone: "grey", icon: SkipForward },
  idle: { words: "Not started", tone: "grey", icon: CircleDashed },
};

const OF_LANE: Record<Lane["status"], Status> = {
  running: "running",
  done: "done",
  failed: "failed",
  skipped: "skipped",
  cancelled: "skipped",
  asking: "waiting",
};

/** Tells the status of any step or item of a run. Whatever contains a question is waiting too. */
export class Statuses {
  readonly #waiting = new Set<string>();
  readonly #held: Set<string>;

  constructor(readonly run: Run, asking: string[], held: string[] = []) {
    this.#held = new Set(held);
    for (const step of asking) {
      this.#waiting.add(step);
      for (const { index } of step.matchAll(/[/[]/g)) this.#waiting.add(step.slice(0, index));
    }
  }

  ofStep(path: string): Status {
    if (this.#waiting.has(path)) return "waiting";
    if (this.#held.has(path)) return "paused";
    if (this.run.cursors.has(path) && this.run.entry(path)?.unresolved) return "stuck";
    const status = this.run.entry(path)?.status ?? "pending";
    return status !== "pending" ? status : this.run.cursors.has(path) ? "running" : "idle";
  }

  ofLane(path: string, id: string | number): Status {
    if (this.#waiting.has(`${path}[${id}]`)) return "waiting";
    const lane = this.run.entry(path)?.branches?.[id];
    return lane ? OF_LANE[lane.status] : "idle";
  }

  /** The status of each item of a map. */
  ofItems(path: string): Status[] {
    return (this.run.entry(path)?.items ?? []).map((_, index) => this.ofLane(path, index));
  }
}

export function statusOfRun({ standing, status, waiting, paused, cancelled }: RunRow): Status {
  if (status === "damaged" || status === "needs-upgrade") return "failed";
  if (cancelled) return "cancelled";
  // The offline page has only the summary to go by.
  return standing ?? (status !== "running" ? status : paused ? "paused" : waiting ? "waiting" : "running");
}

/** How many there are of each status that occurs, most urgent first. */
export function tally(statuses: Status[]): [Status, number][] {
  const groups = Map.groupBy(statuses, (status) => status);
  return (Object.keys(STATUSES) as Status[]).flatMap((s) =>
    groups.has(s) ? [[s, groups.get(s)!.length]] : []
  );
}
