import {
  type FileResult,
  findScenarioFiles,
  ScenarioRunner,
} from "../engine/operations/testing/scenarios.ts";
import { engineProject, type Project } from "./project.ts";

/**
 * Runs scenario files as `maestro test` does, on files in memory.
 *
 * @param named Paths or workflow ids; by default, every scenario file of the project.
 * @throws {MaestroError} If one of them names no scenario file.
 */
export async function runScenarios(project: Project, named: string[] = []): Promise<FileResult[]> {
  const runner = new ScenarioRunner(engineProject(project));
  const results: FileResult[] = [];
  for (const file of await findScenarioFiles(engineProject(project), named)) {
    results.push(await runner.run(file));
  }
  return results;
}
