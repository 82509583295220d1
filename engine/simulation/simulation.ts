import { MaestroError } from "../base/errors.ts";
import { mapValues, own, type Values } from "../base/json.ts";
import type { GateOption, InterviewNode, Node, Plan, TaskNode } from "../workflow/plan.ts";
import { didYouMean, nearest } from "../base/suggest.ts";
import { renderText } from "../workflow/templates/template.ts";
import { applyEvent } from "../run/apply.ts";
import type { Completed, Exited, RunEvent, Trace } from "../run/events.ts";
import { gateAction } from "../run/questions/gates.ts";
import { unanswered } from "../run/questions/interview.ts";
import { lookupAt } from "../run/lookup.ts";
import { stdoutFields, typeOutput } from "../run/tasks/outputs.ts";
import { checksOf, judge } from "../run/tasks/results.ts";
import type { Outcome, Run } from "../run/run.ts";
import { locate, type Place } from "../run/scope.ts";
import { startRun } from "../run/start.ts";
import type { Builtins } from "../run/builtins/builtin.ts";
import { canRun, declaredOutputs, runBuiltin, simulateChecks } from "./builtins.ts";
import { ForkedRun } from "./forked_run.ts";
import { madeUpAnswer, madeUpArtifact, madeUpOutputs, madeUpQueue } from "./sample_values.ts";
import { DEFAULT_SLUG, MemoryWorld, type Setup } from "./memory_world.ts";
import type { Move, Reply } from "./reply.ts";

/** What an open step waits for. `decision` is a gate, the author's or the engine's; a `stuck` step cannot be served. */
export type Need = "agent" | "script" | "builtin" | "decision" | "interview" | "stuck";

/** A container needs nothing of its own: its steps do. */
const NEEDS: Record<Node["type"], Need | undefined> = {
  agent: "agent",
  script: "script",
  builtin: "builtin",
  gate: "decision",
  interview: "interview",
  subworkflow: undefined,
  parallel: undefined,
  map: undefined,
  dag: undefined,
};

/** A built-in loop that never reaches another kind of step is stopped after this many calls. */
const MAX_BUILTIN_CALLS = 100_000;

/** A run of the real engine in memory, moved by one reply at a time. */
export class Simulation {
  /** The replies given so far. */
  readonly moves: Move[] = [];
  /** Hears of each event that changed the run. */
  listener?: (event: RunEvent, outcome: Outcome) => void;
  /** How many traces have been searched for steps that are stuck. */
  #seen = 0;
  #stuck = new Set<string>();

  private constructor(
    readonly run: Run,
    readonly world: MemoryWorld,
    readonly builtins: Builtins,
    readonly traces: Trace[],
  ) {}

  /** @throws {MaestroError} If an input is missing or of the wrong type. */
  static start(plan: Plan, setup: Setup, builtins: Builtins): Simulation {
    const world = new MemoryWorld(setup);
    const { run, trace } = startRun(plan, { slug: setup.slug ?? DEFAULT_SLUG, inputs: setup.inputs }, world);
    const simulation = new Simulation(run, world, builtins, trace);
    simulation.#catchUp();
    return simulation;
  }

  /** `waiting` until the run ends. */
  get status(): "waiting" | "done" | "failed" {
    const { status } = this.run.state.run;
    return status === "running" ? "waiting" : status;
  }

  /** A simulation that goes on from this point, with no moves or traces behind it. This one must then stay put. */
  fork(): Simulation {
    const world = this.world.copy();
    return new Simulation(new ForkedRun(this.run, world), world, this.builtins, []);
  }

  /** The open steps, oldest first. */
  open(): string[] {
    return [...this.run.cursors];
  }

  /** Nothing when the step is not open. */
  needOf(step: string): Need | undefined {
    if (!this.run.cursors.has(step)) return undefined;
    const { pending_ask, unresolved, node_type } = this.run.entry(step)!;
    if (pending_ask) return "decision";
    return unresolved ? "stuck" : NEEDS[node_type!];
  }

  /** What an open gate offers. */
  optionsOf(step: string): Pick<GateOption, "id" | "label" | "input">[] {
    const { node } = locate(this.run, step);
    return node.type === "gate" && !this.run.entry(step)!.pending_ask
      ? node.options
      : gateAction(this.run, step).options;
  }

  /** Whether an open step is a built-in that can run without the host. */
  isRunnable(step: string): boolean {
    const { node } = locate(this.run, step);
    return this.needOf(step) === "builtin" && node.type === "builtin" && canRun(this.builtins, node.call);
  }

  /** The outputs that a step gets when its reply gives no more than `given`. */
  madeUpOutputs(step: string, given?: Values): Values {
    const place = locate(this.run, step);
    return madeUpOutputs(this.run, place, declaredOutputs(this.builtins, place.node), given);
  }

  /** Runs built-ins until every open step needs a reply. */
  async runBuiltins(): Promise<void> {
    for (let calls = 0; calls < MAX_BUILTIN_CALLS; calls++) {
      const step = this.open().find((open) => this.isRunnable(open));
      if (step === undefined) return;
      await this.give(step, { real: true });
    }
  }

  /** @throws {MaestroError} If the engine refuses the reply. The run has then not moved. */
  async give(step: string, reply: Reply): Promise<void> {
    const place = locate(this.run, step);
    const need = this.needOf(step);
    const { not_before_ms = 0, token } = this.run.entry(step) ?? {};
    this.world.clock = Math.max(this.world.clock, not_before_ms) + 1 + (reply.takes ?? 0) * 1000;
    if (this.run.state.run.timed) this.apply({ type: "refresh" });
    const overtaken = need && (!this.run.cursors.has(step) || this.run.entry(step)!.token !== token);
    if (!overtaken) {
      if (need === "decision") this.#decide(place, reply);
      else if (need === "interview") this.#answer(place, reply);
      else this.apply(await this.#resultOf(place as Place<TaskNode>, reply));
      // A reply stands for the step's command checks too, and has had its chance to complain.
      while (this.run.cursors.has(step) && this.run.entry(step)!.checking !== undefined) {
        this.apply({ type: "exit", step, exitCode: 0, stdout: "", via: "engine" });
      }
    }
    this.moves.push({ step, reply });
    this.#catchUp();
  }

  /** Applies any event of the engine's. */
  apply(event: RunEvent): void {
    const outcome = applyEvent(this.run, event);
    if (!outcome) return;
    for (const trace of outcome.trace) this.traces.push(trace);
    this.listener?.(event, outcome);
  }

  #decide(place: Place, { option = "", input, files }: Reply): void {
    const step = place.path;
    this.#write(place, files);
    if (this.run.entry(step)!.shown) this.apply({ type: "refresh" });
    const field = this.optionsOf(step).find(({ id }) => id === option)?.input;
    this.apply({
      type: "decide",
      step,
      option,
      input: input?.trim() ? input : field && `made-up-${field}`,
      via: "tty",
    });
  }

  #answer({ path: step }: Place, { answers, raise }: Reply): void {
    const questions = unanswered(this.run.entry(step)!.interview!);
    const responses = Object.fromEntries(questions.map((question) => [question.id, madeUpAnswer(question)]));
    this.world.files.sawMadeUp = false;
    this.apply({ type: "interview", step, responses: { ...responses, ...answers }, raise, via: "tty" });
  }

  async #resultOf(place: Place<TaskNode>, reply: Reply): Promise<RunEvent> {
    const { node, path: step } = place;
    const report = { step, via: node.type === "agent" ? "lead" : "engine" } as const;
    const written = this.#write(place, reply.files);
    if (reply.fail !== undefined && node.type === "script" && !reply.final) {
      // A process fails with an exit code, which routes may read.
      const log = this.#logOf(step, reply);
      return { type: "exit", ...report, exitCode: reply.exit || 1, stdout: "", reason: reply.fail, log };
    }
    if (reply.fail !== undefined) return { type: "fail", ...report, reason: reply.fail, final: reply.final };
    if (node.timeout && (reply.takes ?? 0) > node.timeout) {
      return { type: "fail", ...report, reason: "It ran out of time", final: node.type !== "script" };
    }
    const real = reply.real && this.isRunnable(step)
      ? await runBuiltin(this.builtins, this.run, place)
      : undefined;
    if (real && "failure" in real) return { type: "fail", ...report, reason: real.failure };
    this.world.stoodIn ||= !real && node.type !== "agent";
    if (!real && !reply.exit) this.#writeArtifacts(step, reply.artifact ?? [], written);

    const event: Completed | Exited = node.type === "script"
      ? {
        type: "exit",
        ...report,
        exitCode: reply.exit ?? 0,
        stdout: this.#stdoutOf(place, reply),
        log: this.#logOf(step, reply),
      }
      : {
        type: "complete",
        ...report,
        unchanged: true,
        ...real ?? { outputs: this.#outputsOf(place, reply.outputs) },
      };
    if (event.complaints?.length || reply.checks === "pass") return event;
    if (reply.checks !== undefined) return { ...event, complaints: [reply.checks] };
    if (!node.checks) return event;
    return {
      ...event,
      complaints: await simulateChecks(
        this.builtins,
        this.run,
        place,
        checksOf(this.run, judge(this.run, event)),
      ),
    };
  }

  #outputsOf({ node, path }: Place, given: Values = {}): Values {
    const declared = declaredOutputs(this.builtins, node);
    const typed = mapValues(given, (value, name) => {
      const type = own(declared, name);
      const others = type ? [] : Object.keys(declared).filter((other) => !Object.hasOwn(given, other));
      if (nearest(name, others)) {
        throw new MaestroError("usage", `Step "${path}" has no output "${name}"${didYouMean(name, others)}`);
      }
      return type === "string" ? typeOutput(value, type) : value;
    });
    return this.madeUpOutputs(path, typed);
  }

  /** The text that was given, ending with the outputs as JSON if it does not hold them all. */
  #stdoutOf(place: Place, { stdout, outputs, exit }: Reply): string {
    if (exit && !outputs) return stdout ?? "";
    const fields = stdout === undefined || place.node.type !== "script"
      ? {}
      : stdoutFields(this.run.plan, place.node, { stdout });
    const printed = typeof fields === "string" ? {} : fields;
    const all = this.#outputsOf(place, { ...printed, ...outputs });
    const whole = !outputs && Object.keys(all).length === Object.keys(printed).length;
    return whole ? stdout ?? "" : `${stdout ?? ""}\n${JSON.stringify(all)}`;
  }

  #logOf(step: string, { stdout }: Reply): string {
    const log = `${step}.log`;
    if (stdout || this.world.files.kind(log) === "file") this.world.files.write(log, stdout ?? "", false);
    return log;
  }

  #write(place: Place, files: Record<string, string> = {}): string[] {
    return Object.entries(files).map(([template, text]) => {
      const path = renderText(template, lookupAt(this.run, place));
      this.world.files.write(path, text, false);
      return path;
    });
  }

  /** A file that the scenario gave is left for the checks to judge. */
  #writeArtifacts(step: string, contents: string[], written: string[]): void {
    const { files } = this.world;
    for (const [index, path] of (this.run.entry(step)?.artifact ?? []).entries()) {
      const kind = files.kind(path);
      if (kind === "outside") continue;
      if (index < contents.length) files.write(path, contents[index], false);
      else if (!written.includes(path) && (kind !== "file" || files.isMadeUp(path))) {
        files.write(path, madeUpArtifact(path, step, this.run.state.run.serial), true);
      }
    }
  }

  /** Gives stuck steps another try, as a real run's next call would. A made-up queue first gets a question. */
  #catchUp(): void {
    const { run, world: { files } } = this;
    for (; this.#seen < this.traces.length; this.#seen++) {
      const trace = this.traces[this.#seen];
      if (trace.kind === "entered" || trace.kind === "retried") this.#stuck.add(trace.step);
    }
    for (const step of this.#stuck) {
      if (this.needOf(step) !== "stuck") {
        this.#stuck.delete(step);
        continue;
      }
      const place = locate(run, step) as Place<InterviewNode>;
      const queue = renderText(place.node.questions_artifact ?? "", lookupAt(run, place));
      const unwritten = this.world.stoodIn && queue && files.kind(queue) === "missing";
      if (unwritten || files.isMadeUp(queue)) files.write(queue, madeUpQueue(run.state.run.serial), true);
    }
    if (this.#stuck.size) this.apply({ type: "refresh" });
  }
}
