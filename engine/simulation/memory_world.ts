import { own, type Values } from "../base/json.ts";
import { renderText } from "../workflow/templates/template.ts";
import { runFolder } from "../run/state.ts";
import type { CachedResult, World } from "../run/world.ts";
import { type Backdrop, MemoryFiles, SIMULATED_ROOT } from "./memory_files.ts";

export const DEFAULT_SLUG = "test";

/** All that a simulated run starts from. */
export interface Setup {
  /** @default "test" */
  slug?: string;
  inputs?: Values;
  config?: Values;
  env?: Record<string, string>;
  /** Lessons by domain. */
  memory?: Record<string, string>;
  /** Paths may cite `${run.dir}` and `${run.slug}`. */
  files?: Record<string, string>;
  backdrop?: Backdrop;
}

/** Surroundings that live in memory, with a clock that moves only when told to. */
export class MemoryWorld implements World {
  readonly root: string = SIMULATED_ROOT;
  readonly simulated = true;
  readonly config: Values;
  files: MemoryFiles;
  clock: number = Date.UTC(2030, 0, 1);
  /** Whether a reply has stood in for a program, which might have written any file. */
  stoodIn = false;
  #cache = new Map<string, CachedResult>();

  constructor(readonly setup: Setup) {
    this.config = setup.config ?? {};
    this.files = new MemoryFiles({}, setup.backdrop);
    for (const [path, text] of Object.entries(setup.files ?? {})) this.files.write(this.pathOf(path), text);
  }

  /** Fills in the placeholders that a path may have outside any step. */
  pathOf(template: string): string {
    const { slug = DEFAULT_SLUG, inputs } = this.setup;
    const known = { "run.dir": runFolder(slug), "run.slug": slug, "inputs.slug": slug };
    return renderText(
      template,
      (name) => own(known, name) ?? own(inputs, name.replace(/^inputs\./, "")) ?? `\${${name}}`,
    );
  }

  copy(): MemoryWorld {
    const copy = new MemoryWorld({ ...this.setup, files: undefined });
    copy.#cache = new Map(this.#cache);
    return Object.assign(copy, {
      setup: this.setup,
      files: this.files.copy(),
      clock: this.clock,
      stoodIn: this.stoodIn,
    });
  }

  now(): number {
    return this.clock;
  }

  env(name: string): string | undefined {
    return own(this.setup.env, name);
  }

  memory(): Values {
    return { knowledge: this.setup.memory ?? {} };
  }

  recall(key: string): CachedResult | undefined {
    return this.#cache.get(key);
  }

  remember(key: string, result: CachedResult): void {
    this.#cache.set(key, result);
  }
}
