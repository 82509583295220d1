/**
 * The server's way to runs. Whatever changes one goes through its driver.
 *
 * @module
 */
import { MaestroError } from "../../engine/base/errors.ts";
import { reportOn } from "../../engine/operations/history/report.ts";
import { initRun } from "../../engine/operations/init.ts";
import { listRuns } from "../../engine/operations/runs.ts";
import { conceal, maskedState } from "../../engine/run/redact.ts";
import { Run } from "../../engine/run/run.ts";
import { frontierOf, questionsOf } from "../../engine/run/serve.ts";
import { limit } from "../../engine/run/settings.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { logOf } from "../../engine/runtime/launch_script.ts";
import { decidedText } from "../../engine/store/decided_files.ts";
import { readText, unlessMissing } from "../../engine/store/disk.ts";
import type { Project } from "../../engine/store/project.ts";
import type {
  Answer,
  CodeChange,
  Controlled,
  Figures,
  RunControl,
  RunFile,
  RunRequest,
  RunRow,
  RunView,
  Started,
  StepTexts,
} from "../protocol.ts";
import { belongsTo, briefOf, runFileOf, viewOf } from "../runs.ts";
import { askOf, standingOf } from "../standing.ts";
import { describeForPage, withoutCommands } from "../wording.ts";
import { changesAmong } from "./changes.ts";
import { control } from "./controls.ts";
import { locateShown, tailOf } from "./shown.ts";

const MAX_ASKS_LISTED = 50;

export class Runs {
  /** The drivers of live runs and of the one last looked at, which keep them in memory between looks. */
  readonly #drivers = new Map<string, Driver>();
  #lookedAt?: string;

  constructor(readonly project: Project) {}

  async list(): Promise<RunRow[]> {
    const rows: RunRow[] = await listRuns(this.project);
    const live = new Set(
      rows.filter(({ status, waiting }) => waiting || status === "running").map(({ slug }) => slug),
    );
    for (const slug of this.#drivers.keys()) {
      if (!live.has(slug) && slug !== this.#lookedAt) this.#drivers.delete(slug);
    }
    for (const row of rows) {
      if (live.has(row.slug)) Object.assign(row, await this.#liveRow(row.slug));
      row.error &&= withoutCommands(row.error);
    }
    return rows;
  }

  /** Differs whenever `view` would. It lets the run catch up, as by asking a gate again if its files changed. */
  async stamp(slug: string): Promise<string> {
    const driver = this.#driverOf(this.#lookedAt = slug);
    const { edited, watching } = await driver.read((run) => ({
      edited: driver.editedFiles(run.plan),
      watching: [...run.cursors].some((step) => run.entry(step)!.shown || run.entry(step)!.unresolved),
    }));
    if (watching && !edited.length) await driver.send({ type: "refresh" });
    return encodeURIComponent([driver.ledger.version(), ...edited].join());
  }

  async view(slug: string): Promise<RunView> {
    const driver = this.#driverOf(slug);
    const records = await driver.journal();
    return await driver.read((run) => viewOf(masked(run), records, driver.editedFiles(run.plan)));
  }

  async figures(slug: string): Promise<Figures> {
    const driver = this.#driverOf(slug);
    const { elapsed_ms, waiting_ms, models } = await reportOn(driver, true);
    const tokens = models.reduce((sum, row) => sum + row.total_tokens, 0);
    const accepted = await driver.read(({ state }) => state.run.tokens_accepted ?? 0);
    const budget = accepted + limit(await this.project.config(), "tokens");
    return { elapsed_ms, waiting_ms, tokens, ...(isFinite(budget) && { budget }) };
  }

  step(slug: string, step: string): Promise<StepTexts> {
    const driver = this.#driverOf(slug);
    return driver.read((run) => {
      const entry = run.entry(step);
      const token = entry?.token ?? entry?.reported;
      // A ledger comes with a clone, so even its tokens are not trusted to be plain names.
      const attempt = token !== undefined && /^\w+$/.test(token) ? token : undefined;
      const promptFile = attempt && locateShown(this.project, driver.claims.promptPath(attempt));
      const sent = promptFile && readText(promptFile);
      const tail = attempt && tailOf(this.project, logOf(slug, { step, token: attempt }));
      const log = tail && conceal(run, tail);
      return sent ? { prompt: conceal(run, sent), log } : { ...briefOf(masked(run), step), log };
    });
  }

  async file(slug: string, path: string): Promise<RunFile> {
    const state = await this.#driverOf(slug).read(({ state }) => state);
    const real = belongsTo(state, path) ? locateShown(this.project, path) : undefined;
    if (!real) {
      throw new MaestroError("usage", `${path} is not a file of run "${slug}" inside this project`);
    }
    const info = unlessMissing(() => Deno.statSync(real));
    const file = await runFileOf(path, info?.isFile ? info.size : undefined, () => Deno.readFile(real));
    return "text" in file ? { ...file, decided: decidedText(this.project, state, path) } : file;
  }

  async changes(slug: string, step: string): Promise<CodeChange[]> {
    const driver = this.#driverOf(slug);
    const shown = await driver.read((run) => Object.keys(run.entry(step)?.shown ?? {}));
    const changes = await changesAmong(this.project, shown);
    return driver.read((run) => changes.map((one) => ({ ...one, log: one.log && conceal(run, one.log) })));
  }

  /** It serves nothing, so the lead's next call gets whatever work the answer releases. */
  async answer(slug: string, answer: Answer): Promise<void> {
    if (await this.#driverOf(slug).send({ ...answer, via: "ui" })) return;
    throw new MaestroError("transition", "This question had been answered already, and that answer stands");
  }

  control(slug: string, wish: RunControl): Promise<Controlled> {
    return control(this.#driverOf(slug), wish);
  }

  async start({ slug, workflow, inputs, again }: RunRequest): Promise<Started> {
    const driver = this.#driverOf(slug);
    if (driver.exists() && !(again && await driver.read(obstacleOf))) {
      throw new MaestroError("usage", `There is already a run "${slug}"`, "Choose another name");
    }
    const { warnings } = await initRun(this.project, { slug, workflow, inputs, force: again });
    return { warnings: warnings.map(withoutCommands), obstacle: await driver.read(obstacleOf) };
  }

  async #liveRow(slug: string): Promise<Partial<RunRow>> {
    const driver = this.#driverOf(slug);
    try {
      return await driver.read((run) => {
        const standing = standingOf(run, driver.editedFiles(run.plan));
        const questions = standing === "waiting" ? questionsOf(run) : [];
        const asks = questions.slice(0, MAX_ASKS_LISTED).map((question) => askOf(run, question))
          .map((ask) => ({ ...ask, item: conceal(run, ask.item) }));
        return { standing, asks, askCount: questions.length };
      });
    } catch (error) {
      return { standing: "stuck", asks: [], askCount: 0, error: describeForPage(error) };
    }
  }

  #driverOf(slug: string): Driver {
    if (!this.#drivers.has(slug)) this.#drivers.set(slug, new Driver(this.project, slug));
    return this.#drivers.get(slug)!;
  }
}

/** A run as the page may see it. Of what only this checkout knows, that is the question it may raise. */
function masked(run: Run): Run {
  const diverged = run.state.local?.diverged;
  return new Run(
    run.plan,
    { ...maskedState(run.snapshot()), ...(diverged && { local: { diverged } }) },
    run.world,
  );
}

/** Why a run cannot go on: it has failed, or a step lacks a value or has failed. */
function obstacleOf(run: Run): string | undefined {
  const { unresolved, gates } = frontierOf(run);
  const reason = run.state.run.reason ?? unresolved.map((step) => run.entry(step)!.unresolved)[0] ??
    gates.flatMap((step) => run.entry(step)!.pending_ask?.reason ?? [])[0];
  return reason && withoutCommands(conceal(run, reason));
}
