/**
 * What Try offers at each step: the reply that `maestro simulate` gives there on its happy path.
 *
 * @module
 */
import { happyPath } from "../../../engine/simulation/happy_path.ts";
import type { Setup } from "../../../engine/simulation/memory_world.ts";
import type { Reply } from "../../../engine/simulation/reply.ts";
import type { SearchOptions } from "../../../engine/simulation/search/search.ts";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import { siteOf } from "../../../engine/simulation/sites.ts";
import { own } from "../../../engine/base/json.ts";
import { builtinCallOf } from "../../../engine/run/tasks/launch.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import type { Node, Plan } from "../../../engine/workflow/plan.ts";
import { plumbingOutputs } from "./plumbing.ts";

/** The search holds the page, so it gives up sooner than the command line's does. */
const MAX_TRIED = 4_000;

export class Guide {
  /** By the step's path, and for a step that the happy path passes by, by its definition. */
  readonly #replies = new Map<string | Node, Reply>();

  private constructor(readonly plan: Plan, readonly setup: Setup) {}

  static async of(plan: Plan, options: SearchOptions): Promise<Guide> {
    const pathFrom = (main: string): Promise<Simulation> =>
      happyPath({ ...plan, main }, { ...options, bound: MAX_TRIED });
    const path = await pathFrom(plan.main);
    const guide = new Guide(plan, path.world.setup);
    guide.#learn(path);
    // A workflow that only an unusual choice calls has a happy path of its own, if it can start by itself.
    for (const { file, nodes } of Object.values(plan.files)) {
      if (file === plan.main || nodes.some((node) => guide.#replies.has(node))) continue;
      await pathFrom(file).then((aside) => guide.#learn(aside), (error) => {
        if (!(error instanceof MaestroError)) throw error;
      });
    }
    return guide;
  }

  #learn({ run: { plan }, moves }: Simulation): void {
    for (const { step, reply: { real, outputs, checks, fail, exit, option } } of moves) {
      // Whether to fail, and what to decide, is left to the person.
      if (fail !== undefined || exit || option !== undefined) continue;
      const reply = { ...real && { real }, ...outputs && { outputs }, ...checks === "pass" && { checks } };
      if (plan.main === this.plan.main) this.#replies.set(step, reply);
      this.#replies.set(siteOf(plan, step).node, reply);
    }
  }

  /** Whether a built-in is handed something that the person typed, and nothing made up that it might refuse. */
  #takesTyped({ run, world }: Simulation, step: string): boolean {
    const inputs = Object.entries(world.setup.inputs ?? {})
      .filter(([name, value]) => value !== own(this.setup.inputs, name)).map(([, value]) => value);
    const typed = [...inputs, ...run.state.gates.map(({ input }) => input)];
    const args = Object.values(builtinCallOf(run, step).args);
    return args.some((value) => value && typed.includes(value)) && !JSON.stringify(args).includes("made-up-");
  }

  /** Whether a step is a script that routes by how it ends, and that the happy path does not see succeed. */
  isInDoubt(step: string): boolean {
    const { node } = siteOf(this.plan, step);
    return node.type === "script" && node.on_fail === "continue" && node.routes.length > 1 &&
      !this.#replies.has(node);
  }

  /** `real` where a built-in can run, and running it gets the walk further or uses what was typed. */
  replyTo(simulation: Simulation, step: string): Reply {
    if (simulation.isRunnable(step) && this.#takesTyped(simulation, step)) return { real: true };
    const reply = this.#replies.get(step) ?? this.#replies.get(siteOf(this.plan, step).node) ??
      (simulation.isRunnable(step) ? { real: true } : {});
    return reply.real || simulation.needOf(step) !== "builtin"
      ? reply
      : { ...reply, outputs: plumbingOutputs(simulation, step, reply.outputs) };
  }
}
