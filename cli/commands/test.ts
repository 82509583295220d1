import { resolve } from "pathe";
import {
  type FileResult,
  findScenarioFiles,
  ScenarioRunner,
} from "../../engine/operations/testing/scenarios.ts";
import { EXIT_CODES, MaestroError } from "../../engine/base/errors.ts";
import { exists } from "../../engine/store/project.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { printable } from "../../engine/base/printable.ts";
import { junitReport } from "../testing/junit.ts";
import { describeCoverage, describeFile, isBroken, percentCovered } from "../testing/report.ts";
import { workflowArgument } from "../workflow_argument.ts";

export function test(call: Call): Promise<number> {
  return call.has("scaffold") || call.has("from-run") ? writeScenario(call) : runScenarios(call);
}

async function writeScenario(call: Call): Promise<number> {
  const flags = ["scaffold", "from-run", "coverage", "min-coverage", "only", "junit"].filter((flag) =>
    call.has(flag)
  );
  if (flags.length > 1 || call.positionals.length) {
    throw new MaestroError(
      "usage",
      `--${flags[0]} only writes a scenario`,
      'Give it alone, then run "maestro test"',
    );
  }
  const { scaffoldScenario, scenarioFromRun } = await import("../../engine/operations/testing/scaffold.ts");
  const written = call.has("scaffold")
    ? await scaffoldScenario(call.project, workflowArgument(call, call.text("scaffold")!))
    : await scenarioFromRun(call.project, call.text("from-run")!);
  call.print(
    call.has("json")
      ? written
      : printable(`Added "${written.name}" to ${written.file}. In it the run ${written.ending}`),
  );
  return 0;
}

/** Taken for a switch, `--junit` would swallow the scenario file after it, and write over that. */
function junitPath(call: Call): string | undefined {
  const named = call.text("junit");
  if (named === undefined) return undefined;
  const path = call.path(named);
  const kind = call.project.files.kind(path);
  const isFree = kind === "missing" || kind === "blank" ||
    (kind === "file" && /^\s*<(?:\?xml|testsuite)/.test(call.project.files.read(path, true)!));
  if (isFree && named !== "-") return path;
  throw new MaestroError(
    "usage",
    `Cannot write the JUnit report to "${named}": that is neither a new file nor an earlier report`,
    "Give it a file of its own, as in --junit report.xml",
  );
}

async function runScenarios(call: Call): Promise<number> {
  const named = call.positionals.map((argument) =>
    exists(resolve(call.cwd, argument)) ? call.path(argument) : argument
  );
  const junit = junitPath(call);
  const runner = new ScenarioRunner(call.project, call.text("only"));
  const results: FileResult[] = [];
  for (const file of await findScenarioFiles(call.project, named)) results.push(await runner.run(file));

  const scenarios = results.flatMap((result) => result.scenarios);
  const passed = scenarios.filter(({ failures }) => !failures.length).length;
  const failed = scenarios.length - passed + results.filter(isBroken).length;
  if (!passed && !failed) {
    throw new MaestroError("usage", `No scenario has "${call.text("only")}" in its name`, "Check --only");
  }
  const least = call.number("min-coverage");
  const measured = call.has("coverage") || least !== undefined;
  if (measured && !named.length) runner.includeAllWorkflows();
  const coverage = measured ? runner.coverage.byFile() : undefined;
  const tooLow = coverage !== undefined && percentCovered(coverage) < (least ?? 0);

  if (junit) call.project.files.write(junit, junitReport(results));
  if (call.has("json")) call.print({ ok: !failed && !tooLow, passed, failed, files: results, coverage });
  else {
    const lines = [
      ...results.filter(({ scenarios, problems }) => scenarios.length || problems.length).flatMap(
        describeFile,
      ),
      ...coverage ? ["", ...describeCoverage(coverage)] : [],
      ...tooLow ? [`Coverage is below ${least}%`] : [],
      "",
      `${passed} passed, ${failed} failed`,
    ];
    call.print(lines.map(printable).join("\n"));
  }
  return failed || tooLow ? EXIT_CODES.lint : 0;
}
