/**
 * The server's way to runs. Whatever changes one goes through its driver.
 *
 * @module
 */
import { relative } from "pathe";
import { Driver } from "../../engine/runtime/driver.ts";
import { initRun } from "../../engine/operations/init.ts";
import { logOf } from "../../engine/runtime/launch_script.ts";
import { readText, unlessMissing } from "../../engine/store/disk.ts";
import { GIT_FILE } from "../../engine/store/files.ts";
import type { Project } from "../../engine/store/project.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Answer, RunFile, RunRequest, RunView, StepTexts } from "../protocol.ts";
import { belongsTo, briefOf, runFileOf, viewOf } from "../runs.ts";

const LOG_TAIL_BYTES = 200_000;

export class Runs {
  /** The driver of the run last looked at, which keeps it in memory between looks. */
  #driver?: Driver;

  constructor(readonly project: Project) {}

  /** Differs whenever `view` would. It asks a gate again if the files that it shows have changed. */
  async stamp(slug: string): Promise<string> {
    const driver = this.#driverOf(slug);
    const { edited, showing } = await driver.read((run) => ({
      edited: driver.editedFiles(run.plan),
      showing: [...run.cursors].some((step) => run.entry(step)!.shown),
    }));
    if (showing && !edited.length) await driver.send({ type: "refresh" });
    return encodeURIComponent([driver.ledger.version(), ...edited].join());
  }

  async view(slug: string): Promise<RunView> {
    const driver = this.#driverOf(slug);
    const records = await driver.journal();
    return await driver.read((run) => viewOf(run, records, driver.editedFiles(run.plan)));
  }

  step(slug: string, step: string): Promise<StepTexts> {
    const driver = this.#driverOf(slug);
    return driver.read((run) => {
      const entry = run.entry(step);
      const token = entry?.token ?? entry?.reported;
      // A ledger comes with a clone, so even its tokens are not trusted to be plain names.
      const attempt = token !== undefined && /^\w+$/.test(token) ? token : undefined;
      const promptFile = attempt && this.#locate(driver.claims.promptPath(attempt));
      const sent = promptFile && readText(promptFile);
      const log = attempt && this.#tail(logOf(slug, { step, token: attempt }));
      return sent ? { prompt: sent, log } : { ...briefOf(run, step), log };
    });
  }

  async file(slug: string, path: string): Promise<RunFile> {
    const listed = await this.#driverOf(slug).read(({ state }) => belongsTo(state, path));
    const real = listed ? this.#locate(path) : undefined;
    if (!real) {
      throw new MaestroError("usage", `${path} is not a file of run "${slug}" inside this project`);
    }
    const info = unlessMissing(() => Deno.statSync(real));
    return runFileOf(path, info?.isFile ? info.size : undefined, () => Deno.readFile(real));
  }

  /** It serves nothing, so the lead's next call gets whatever work the answer releases. */
  async answer(slug: string, answer: Answer): Promise<void> {
    if (await this.#driverOf(slug).send({ ...answer, via: "ui" })) return;
    throw new MaestroError("transition", "This question had been answered already, and that answer stands");
  }

  async start({ slug, workflow, inputs }: RunRequest): Promise<{ warnings: string[] }> {
    if (this.#driverOf(slug).exists()) {
      throw new MaestroError("usage", `There is already a run "${slug}"`, "Choose another name");
    }
    const { warnings } = await initRun(this.project, { slug, workflow, inputs });
    return { warnings };
  }

  #driverOf(slug: string): Driver {
    return this.#driver = this.#driver?.slug === slug ? this.#driver : new Driver(this.project, slug);
  }

  /** Where a path really is; `undefined` when a link leads out of the project or into `.git`. */
  #locate(path: string): string | undefined {
    const real = this.project.files.locate(path);
    return real && !GIT_FILE.test(relative(this.project.root, real)) ? real : undefined;
  }

  #tail(path: string): string | undefined {
    const real = this.#locate(path);
    const file = real && unlessMissing(() => Deno.openSync(real));
    if (!file) return undefined;
    try {
      const { size } = file.statSync();
      const bytes = new Uint8Array(Math.min(size, LOG_TAIL_BYTES));
      file.seekSync(size - bytes.length, Deno.SeekMode.Start);
      const text = new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
      return size > bytes.length ? `[The end of ${path}]\n${text}` : text;
    } finally {
      file.close();
    }
  }
}
