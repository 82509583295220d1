import type { FileResult } from "../../engine/operations/testing/scenarios.ts";
import { formatProblems } from "../../engine/workflow/problem_format.ts";
import { describeFailures, isBroken } from "./report.ts";

/** Results as JUnit XML: a suite for each file, and one case in error for a file that could not run. */
export function junitReport(results: FileResult[]): string {
  const suites = results.map((result) => {
    const { file, problems, scenarios } = result;
    const testCase = (name: string, seconds: number, body: string): string =>
      `    ${element("testcase", { name, classname: file, file, time: seconds.toFixed(4) }, body)}\n`;
    const cases = isBroken(result)
      ? [
        testCase(
          file,
          0,
          element("error", { message: problems[0].message }, escape(formatProblems(problems))),
        ),
      ]
      : scenarios.map((scenario) => {
        const [first] = scenario.failures;
        const text = escape(describeFailures(file, scenario).join("\n"));
        return testCase(
          scenario.name,
          scenario.seconds,
          first ? element("failure", { message: first.message }, text) : "",
        );
      });
    const failures = scenarios.filter(({ failures }) => failures.length).length;
    const counts = { tests: cases.length, failures, errors: Number(isBroken(result)) };
    return `  ${element("testsuite", { name: file, ...counts }, `\n${cases.join("")}  `)}\n`;
  });
  const root = element("testsuites", { name: "maestro" }, `\n${suites.join("")}`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}

function element(name: string, attributes: Record<string, string | number>, body: string): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escape(String(value))}"`);
  return `<${name}${written.join("")}${body ? `>${body}</${name}>` : "/>"}`;
}

function escape(text: string): string {
  // XML has no way to write most control characters.
  // deno-lint-ignore no-control-regex
  return text.replace(/[\x00-\x08\x0B-\x1F\uFFFE\uFFFF]/g, " ").replace(
    /[<>&"]/g,
    (mark) => `&#${mark.charCodeAt(0)};`,
  );
}
