/**
 * Showing a run as it goes: a line for each step that ends and, on a terminal, a live list of those running.
 *
 * @module
 */
import { truncate } from "../../engine/base/text.ts";
import { writeAll } from "../../engine/store/disk.ts";
import { logTail } from "../../engine/store/log_tail.ts";
import type { Progress } from "../../engine/runtime/runner/types.ts";
import { duration } from "../../engine/base/duration.ts";
import { printable } from "../../engine/base/printable.ts";

const FRAME_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MAX_LIVE_LINES = 8;
const LOG_LINES = 12;
const MARKS = {
  started: { sign: "", color: 0 },
  done: { sign: "✓", color: 32 },
  failed: { sign: "✗", color: 31 },
  skipped: { sign: "–", color: 2 },
  retrying: { sign: "↻", color: 33 },
  cancelled: { sign: "–", color: 2 },
  refused: { sign: "!", color: 33 },
};

export class ProgressView {
  readonly #live: boolean;
  /** When each running step started, and how each stopped one went, by name. */
  readonly #running = new Map<string, number>();
  readonly #stopped = new Map<string, { ms: number; log?: string }>();
  readonly #timer?: ReturnType<typeof setInterval>;
  #unwritten = "";
  #drawnLines = 0;
  #held = false;

  /** @param main The run whose steps need no prefix. */
  constructor(readonly root: string, readonly main: string, readonly stream: typeof Deno.stdout) {
    this.#live = stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
    if (this.#live) this.#timer = setInterval(() => this.#draw(), FRAME_MS);
  }

  readonly show = (progress: Progress): void => {
    if (!("step" in progress)) return;
    const name = progress.slug === this.main ? progress.step : `${progress.slug}: ${progress.step}`;
    if (progress.kind === "started") {
      this.#running.set(name, Date.now());
      if (!this.#live) this.#line("started", name);
    } else if (progress.kind === "stopped") {
      this.#stopped.set(name, {
        ms: Date.now() - (this.#running.get(name) ?? Date.now()),
        log: progress.log,
      });
      this.#running.delete(name);
    } else if (progress.kind === "finished") this.#outcome(progress.status, name, progress.reason);
    else if (progress.kind === "retried") this.#outcome("retrying", name, progress.reason);
    else if (progress.kind === "cancelled") this.#outcome("cancelled", name);
    else if (progress.kind === "refused") this.#outcome("refused", name, progress.reason);
  };

  /** Keeps the screen still while a person is being asked something. */
  async holding<T>(work: () => Promise<T>): Promise<T> {
    this.#draw(false);
    this.#held = true;
    try {
      return await work();
    } finally {
      this.#held = false;
    }
  }

  close(): void {
    clearInterval(this.#timer);
    this.#draw(false);
  }

  #outcome(mark: keyof typeof MARKS, name: string, reason?: string): void {
    const { ms, log } = this.#stopped.get(name) ?? {};
    this.#stopped.delete(name);
    this.#running.delete(name);
    const time = ms === undefined ? "" : ` (${duration(ms)})`;
    const details = [
      reason ? `: ${reason}` : "",
      ...log ? logTail(`${this.root}/${log}`, LOG_LINES).map((line) => `| ${line}`) : [],
    ];
    this.#line(mark, `${name}${time}${details.join("\n").replaceAll("\n", "\n    ")}`);
  }

  #line(mark: keyof typeof MARKS, text: string): void {
    const { sign, color } = MARKS[mark];
    this.#unwritten += `${this.#live ? paint(color, sign) : mark.padEnd(9)} ${printable(text)}\n`;
    if (!this.#live) this.#draw();
  }

  #draw(withRunning = this.#live): void {
    if (this.#held) return;
    const lines = withRunning ? this.#liveLines() : [];
    const erase = this.#drawnLines ? `\x1b[${this.#drawnLines}F\x1b[J` : "";
    const text = erase + this.#unwritten + lines.map((line) => `${line}\n`).join("");
    this.#unwritten = "";
    this.#drawnLines = lines.length;
    try {
      writeAll(this.stream, text);
    } catch {
      // The work goes on though nobody is watching.
    }
  }

  /** Each fits on one row, so that the next frame knows how many to erase. */
  #liveLines(): string[] {
    const now = Date.now();
    const { columns, rows } = Deno.consoleSize();
    const spinner = paint(36, SPINNER[Math.floor(now / FRAME_MS) % SPINNER.length]);
    const shown = [...this.#running].slice(0, Math.max(1, Math.min(MAX_LIVE_LINES, (rows || 24) - 3)));
    const more = this.#running.size - shown.length;
    return [
      ...shown.map(([name, since]) =>
        `${spinner} ${truncate(`${name} (${duration(now - since)})`, (columns || 80) - 3)}`
      ),
      ...more ? [`  and ${more} more`] : [],
    ];
  }
}

function paint(color: number, text: string): string {
  return Deno.noColor ? text : `\x1b[${color}m${text}\x1b[0m`;
}
