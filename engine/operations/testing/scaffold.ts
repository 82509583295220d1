/**
 * Simulating a project's workflow with no scenario, and writing scenarios for the user.
 *
 * @module
 */
import { basename } from "pathe";
import { parseConfig } from "../../workflow/config.ts";
import { mergeValues } from "../../base/merge_values.ts";
import { CONFIG_DEFAULTS, CONFIG_FILE } from "../../workflow/sources.ts";
import { MaestroError } from "../../base/errors.ts";
import type { Values } from "../../base/json.ts";
import type { Plan } from "../../workflow/plan.ts";
import { readDocument } from "../../workflow/document/document.ts";
import { formatProblems } from "../../workflow/problem_format.ts";
import { checkShape } from "../../workflow/schema/shape.ts";
import { SCENARIO_FILE } from "../../simulation/scenario_schema.ts";
import { describeSimulationEnd } from "../../simulation/expectations.ts";
import { happyPath } from "../../simulation/happy_path.ts";
import { hidingSecretFiles } from "../../run/secrets.ts";
import { type RecordedProject, walkOfRun } from "../../simulation/recorded_walk.ts";
import { scenarioPathOf } from "../../simulation/scenario_file.ts";
import type { SearchOptions } from "../../simulation/search/search.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { configUsedBy } from "../../simulation/used_config.ts";
import { scenarioOf, scenarioText } from "../../simulation/writer.ts";
import { builtinsOf } from "../../builtins/catalog.ts";
import type { Project } from "../../store/project.ts";
import { Driver } from "../../runtime/driver.ts";
import { compileOrRefuse } from "../compile.ts";
import { definitionsIn } from "./scenarios.ts";

export interface Written {
  file: string;
  name: string;
  /** How the scenario's run ends, in words. */
  ending: string;
}

/** A workflow, with the project's config, ready to be searched. */
export async function simulationOf(
  project: Project,
  idOrPath: string,
  inputs: Values = {},
): Promise<{ plan: Plan; options: SearchOptions }> {
  const { plan } = compileOrRefuse(project, idOrPath);
  await project.files.enableGlobs();
  // Not through the project's cache, which would be a write.
  const [defaults, own] = [CONFIG_DEFAULTS, CONFIG_FILE].map((file) =>
    parseConfig(project.files.read(file) ?? "")
  );
  const config = mergeValues(defaults, own);
  const setup = {
    inputs,
    config: configUsedBy(plan, config),
    backdrop: definitionsIn(project),
  };
  return { plan, options: { builtins: builtinsOf(project.packs), setup } };
}

/** Adds a scenario of the happy path to the workflow's scenario file. */
export async function scaffoldScenario(project: Project, idOrPath: string): Promise<Written> {
  const { plan, options } = await simulationOf(project, idOrPath);
  return await addScenario(project, await happyPath(plan, options), "the happy path");
}

/**
 * Adds a scenario that gives a real run's replies to its workflow as it is now.
 *
 * @throws {MaestroError} If the run cannot be repeated.
 */
export async function scenarioFromRun(project: Project, slug: string): Promise<Written> {
  const { plan, options } = await simulationOf(
    project,
    await new Driver(project, slug).read((run) => run.plan.main),
  );
  const origin: RecordedProject = {
    root: project.root,
    files: hidingSecretFiles(project.files, project.root),
    journalOf: (run) => new Driver(project, run).journal(),
  };
  return await addScenario(
    project,
    await walkOfRun(plan, slug, origin, options.setup, options.builtins),
    `as run ${slug} went`,
  );
}

async function addScenario(project: Project, walk: Simulation, wanted: string): Promise<Written> {
  const { main } = walk.run.plan;
  const file = scenarioPathOf(main);
  const existing = project.files.read(file) ?? "";
  const document = readDocument(file, existing);
  const { value, findings } = existing.trim()
    ? checkShape(SCENARIO_FILE, document.tree)
    : { value: undefined, findings: [] };
  const problems = document.problems.length ? document.problems : findings.map(document.place);
  if (problems.length) {
    throw new MaestroError(
      "lint",
      `Cannot add to ${file}\n${formatProblems(problems)}`,
      "Put that right first",
    );
  }

  let name = wanted;
  for (let count = 2; value?.scenarios.some((other) => other.name === name); count++) {
    name = `${wanted} (${count})`;
  }
  // A JSON workflow may have a YAML one of the same name beside it.
  const workflow = /\.json$/i.test(main) ? basename(main) : undefined;
  project.files.write(file, scenarioText(await scenarioOf(walk, name), { existing, workflow }));
  return { file, name, ending: describeSimulationEnd(walk) };
}
