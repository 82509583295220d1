/**
 * Finding and running a project's scenario files. Nothing in the project is written.
 *
 * @module
 */
import { compile, type Compiled } from "../../workflow/compile.ts";
import { MaestroError } from "../../base/errors.ts";
import { locateWorkflow, tierOf, workflowFiles } from "../../workflow/locate.ts";
import type { Problem } from "../../workflow/problem.ts";
import {
  PACKAGE_WORKFLOWS,
  PROJECT_OVERLAYS,
  SELF_SERVE_WORKFLOWS,
  SKILL_FOLDERS,
  type Sources,
  TEAM_PACKS,
} from "../../workflow/sources.ts";
import { escapeGlob } from "../../workflow/wildcard.ts";
import { Coverage } from "../../simulation/coverage.ts";
import type { Backdrop } from "../../simulation/memory_files.ts";
import { fitToOverlays, type OverlayScenarios, whySetAside } from "../../simulation/overlaid_scenario.ts";
import { overlayFolders } from "../../workflow/overlays/overlay.ts";
import { playScenario } from "../../simulation/play.ts";
import type { Failure, Rule } from "../../simulation/scenario.ts";
import {
  readScenarioFile,
  SCENARIO_ENDING,
  type ScenarioFile,
  scenarioPathOf,
} from "../../simulation/scenario_file.ts";
import type { Builtins } from "../../run/builtins/builtin.ts";
import { builtinsOf } from "../../builtins/catalog.ts";
import { COLLECTIONS } from "../../store/collections.ts";
import type { Project } from "../../store/project.ts";
import { sourcesOf } from "../compile.ts";
import { scenarioFilesIn } from "./project_scenarios.ts";

/** How one scenario went. */
export interface ScenarioResult {
  /** As its file has it. */
  name: string;
  /** How long it took. */
  seconds: number;
  /** Empty when it passed. */
  failures: (Omit<Failure, "at"> & { line: number })[];
}

/** How one scenario file went. */
export interface FileResult {
  /** A project-relative path. */
  file: string;
  /** Errors keep the file's scenarios from running. */
  problems: Problem[];
  /** In the file's order. */
  scenarios: ScenarioResult[];
}

const WORKFLOW_FOLDERS = [PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS];

/**
 * The scenario files that project-relative paths or workflow ids name; with none, all in the project.
 *
 * @throws {MaestroError} If one of them names no scenario file.
 */
export async function findScenarioFiles(project: Project, named: string[]): Promise<string[]> {
  const { files } = project;
  await files.enableGlobs();
  const everywhere = [...WORKFLOW_FOLDERS, ...overlayFolders(files)];
  const under = (folder: string): string[] =>
    (folder === "." ? [".", ...everywhere] : [folder]).flatMap((one) =>
      files.glob(`${escapeGlob(one)}/**/*.test.{yaml,yml}`)
    );
  const candidatesAt = (path: string | undefined, workflow: string | undefined): string[] => {
    if (path === undefined) return [...everywhere.flatMap(under), ...scenarioFilesIn(project)];
    if (SCENARIO_ENDING.test(path)) return [path];
    return workflow ? [scenarioPathOf(workflow)] : under(path);
  };
  const found = (named.length ? named : [undefined]).flatMap((path) => {
    const workflow = path && locateWorkflow(path, sourcesOf(project))?.file;
    const existing = candidatesAt(path, workflow).filter((file) => files.read(file) !== undefined);
    if (existing.length) return existing;
    const place = workflow ? `beside ${workflow}` : path ? `at ${path}` : "in this project";
    throw new MaestroError(
      "usage",
      `There is no scenario file (*.test.yaml) ${place}`,
      `Write a first one with "maestro test --scaffold ${workflow || "WORKFLOW"}"`,
    );
  });
  return [...new Set(found)];
}

/** Runs scenario files, compiling each workflow once and merging their coverage. */
export class ScenarioRunner {
  readonly coverage: Coverage = new Coverage();
  readonly #sources: Sources;
  readonly #builtins: Builtins;
  readonly #backdrop: Backdrop;
  readonly #compiled = new Map<string, Compiled>();
  #brought?: OverlayScenarios[];

  /** @param only Run just the scenarios whose name holds this text. */
  constructor(project: Project, readonly only: string = "") {
    this.#builtins = builtinsOf(project.packs);
    this.#sources = sourcesOf(project);
    this.#backdrop = definitionsIn(project);
  }

  async run(file: string): Promise<FileResult> {
    const { document, plan, scenarios, problems } = this.#read(file);
    const result: FileResult = { file, problems, scenarios: [] };
    if (!plan) return result;
    this.coverage.include(plan);
    const place = (level: Problem["level"], message: string, path: Failure["at"]): Problem =>
      document.place({ level, code: "unused-reply", message, path, atKey: typeof path.at(-1) === "string" });

    const unused = new Set<Rule>(
      this.only ? [] : scenarios.flatMap(({ rules }) => rules.filter(({ shared }) => shared)),
    );
    for (
      const scenario of scenarios.filter(({ name }) => name.toLowerCase().includes(this.only.toLowerCase()))
    ) {
      const brought = this.#broughtByOverlays();
      const reason = whySetAside(scenario, file, plan, brought);
      if (reason) {
        const message = `This scenario is not run: ${reason}`;
        problems.push(document.place({ level: "warning", code: "set-aside", message, path: scenario.at }));
        for (const rule of scenario.rules) unused.delete(rule);
        continue;
      }
      const started = performance.now();
      const { failures, log, book } = await playScenario(
        plan,
        fitToOverlays(scenario, plan, brought),
        this.#builtins,
        this.#backdrop,
      );
      if (log && !failures.length) this.coverage.add(plan, log.simulation.traces);
      for (const rule of unused) if (book.usedOf(rule)) unused.delete(rule);
      result.scenarios.push({
        name: scenario.name,
        seconds: (performance.now() - started) / 1000,
        failures: failures.map(({ at, ...failure }) => ({ ...failure, line: place("error", "", at).line })),
      });
    }
    for (const { pattern, at } of unused) {
      problems.push(place("warning", `No scenario used the reply to "${pattern.text}"`, at));
    }
    return result;
  }

  /** Counts the project's other workflows too, so that one with no scenarios is not overlooked. */
  includeAllWorkflows(): void {
    for (const file of workflowFiles(this.#sources)) {
      const { plan } = this.#compile(file);
      if (plan) this.coverage.include(plan);
    }
  }

  #read(file: string): ScenarioFile {
    return readScenarioFile(file, this.#sources.read(file)!, this.#sources, (path) => this.#compile(path));
  }

  #broughtByOverlays(): OverlayScenarios[] {
    return this.#brought ??= overlayFolders(this.#sources).flatMap((folder) =>
      this.#sources.list(folder).filter((name) => SCENARIO_ENDING.test(name)).flatMap((name) => {
        const file = `${folder}/${name}`;
        const { plan, scenarios } = this.#read(file);
        // Like a self-serve overlay, the scenarios beside it have no say over a trusted workflow.
        return plan && (tierOf(file) === "package" || tierOf(plan.main) === "self-serve")
          ? { file, workflow: plan.main, scenarios }
          : [];
      })
    );
  }

  #compile(file: string): Compiled {
    if (!this.#compiled.has(file)) this.#compiled.set(file, compile(file, this.#sources));
    return this.#compiled.get(file)!;
  }
}

/**
 * All that a scenario sees of the real project: its skills and workflow folders, which hold such things as schemas,
 * and its collections as if they were empty.
 */
export function definitionsIn({ files }: Project): Backdrop {
  const folders = [...SKILL_FOLDERS, ...WORKFLOW_FOLDERS, PROJECT_OVERLAYS, TEAM_PACKS];
  const shows = (path: string): boolean =>
    folders.some((folder) => path.startsWith(`${folder}/`)) ||
    (path.startsWith(`${COLLECTIONS}/`) && path.endsWith("/collection.json"));
  return {
    kind: (path) => shows(path) ? files.kind(path) : "missing",
    read: (path) => shows(path) ? files.read(path) : undefined,
    list: (folder) => shows(`${folder}/`) || folder === COLLECTIONS ? files.list(folder) : [],
    glob: (pattern, whole) => shows(pattern) ? files.glob(pattern, whole) : [],
  };
}
