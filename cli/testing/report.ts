/**
 * The results of `maestro test`, worded for a terminal.
 *
 * @module
 */
import type { FileResult, ScenarioResult } from "../../engine/operations/testing/scenarios.ts";
import type { FileCoverage } from "../../engine/simulation/coverage.ts";
import { formatProblems } from "../../engine/workflow/problem_format.ts";

export function isBroken({ problems }: FileResult): boolean {
  return problems.some(({ level }) => level === "error");
}

export function describeFailures(file: string, { failures }: ScenarioResult): string[] {
  return failures.flatMap(({ line, message, details = [] }) => [
    `${file}:${line}: ${message}`,
    ...details.map((detail) => `  ${detail}`),
  ]);
}

export function describeFile(result: FileResult): string[] {
  const { file, problems, scenarios } = result;
  const failed = scenarios.filter(({ failures }) => failures.length);
  const count = isBroken(result) ? "not run" : `${scenarios.length - failed.length} of ${scenarios.length}`;
  return [
    `${failed.length || isBroken(result) ? "FAIL" : "ok  "} ${file} (${count})`,
    ...failed.flatMap((scenario) => [
      `  ${scenario.name}`,
      ...describeFailures(file, scenario).map((line) => `    ${line}`),
    ]),
    ...problems.length ? formatProblems(problems).split("\n") : [],
  ];
}

/** Rounded down, so that only everything is 100. */
export function percentCovered(files: FileCoverage[]): number {
  const { taken, total } = totalOf(files);
  return total ? Math.floor(taken * 1000 / total) / 10 : 0;
}

export function describeCoverage(files: FileCoverage[]): string[] {
  const { taken, total } = totalOf(files);
  if (!total) return ["Coverage: not measured, since no workflow was loaded"];
  return [
    `Coverage: ${taken} of ${total} routes and options (${percentCovered(files)}%)`,
    ...files.flatMap(({ file, total, missed }) => [
      `  ${`${total - missed.length}/${total}`.padStart(7)}  ${file}`,
      ...missed.map(({ step, label }) => `           never taken: ${step}: ${label}`),
    ]),
  ];
}

function totalOf(files: FileCoverage[]): { taken: number; total: number } {
  const total = files.reduce((sum, file) => sum + file.total, 0);
  return { taken: files.reduce((left, { missed }) => left - missed.length, total), total };
}
