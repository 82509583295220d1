import { own } from "../base/json.ts";
import { Run } from "../run/run.ts";
import type { StepEntry } from "../run/state.ts";
import type { World } from "../run/world.ts";

/** A run that goes on from where another stands, sharing each entry until it changes it. The other must stay put. */
export class ForkedRun extends Run {
  readonly #copied = new Set<string>();

  constructor(from: Run, world: World) {
    const state = from.snapshot();
    const { run, frames, steps, gates, notes } = state;
    super(from.plan, {
      ...state,
      run: { ...run },
      frames: { ...frames },
      steps: { ...steps },
      gates: [...gates],
      notes: [...notes],
    }, world);
  }

  override edit(path: string): StepEntry {
    const shared = !this.#copied.has(path) && own(this.state.steps, path);
    this.#copied.add(path);
    // An entry's fields are replaced rather than changed, a container's lanes aside.
    if (shared) {
      this.state.steps[path] = { ...shared, ...(shared.branches && { branches: { ...shared.branches } }) };
    }
    return super.edit(path);
  }
}
