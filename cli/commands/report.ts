import { type RunReport, troubleAcross, troubleOf } from "../../engine/run/history/report.ts";
import { describeChannel } from "../../engine/run/history/channels.ts";
import { reportOn } from "../../engine/operations/history/report.ts";
import { listRuns } from "../../engine/operations/runs.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { duration } from "../../engine/base/duration.ts";
import { truncate } from "../../engine/base/text.ts";
import { type Page, tableOf, toMarkdown, toPlainText } from "../terminal/page.ts";

const MAX_ROWS = 25;

export async function report(call: Call): Promise<void> {
  if (!call.has("all")) {
    const one = await reportOn(await call.driver(), true);
    return show(call, one, runPage(one));
  }
  const reports: RunReport[] = [];
  for (const { slug, error } of await listRuns(call.project)) {
    if (error) call.warn(`warning: left out "${slug}": ${error.split("\n")[0]}`);
    else reports.push(await reportOn(new Driver(call.project, slug), false));
  }
  const steps = troubleAcross(reports);
  show(call, { runs: reports.length, steps }, troublePage(reports, steps));
}

function show(call: Call, data: unknown, page: Page): void {
  const format = call.has("json") ? "json" : call.text("format");
  if (format === "json") call.print(data);
  else call.print(format === "markdown" ? toMarkdown(page) : toPlainText(page));
}

function troublePage(reports: RunReport[], steps: ReturnType<typeof troubleAcross>): Page {
  const count = (status: string): string =>
    `${reports.filter((run) => run.status === status).length} ${status}`;
  const calm = steps.length ? "" : " No step has looped or failed.";
  return {
    title: "All runs",
    lead: `${count("done")}, ${count("failed")}, ${count("running")}.${calm}`,
    tables: {
      "Steps that loop and fail most": tableOf(steps.slice(0, MAX_ROWS), {
        Workflow: (row) => row.workflow,
        Step: (row) => row.step,
        Runs: (row) => row.runs,
        Loops: (row) => row.loops,
        Retries: (row) => row.retries,
        Failures: (row) => row.failures,
      }),
    },
  };
}

function runPage(report: RunReport): Page {
  const { slug, stages, steps, models, decisions } = report;
  const leaves = steps.filter(({ type }) => !["subworkflow", "parallel", "map", "dag"].includes(type));
  const [stepsTitle, stepRows] = leaves.length > MAX_ROWS
    ? [
      `The ${MAX_ROWS} steps that looped, failed or took longest`,
      leaves.toSorted((a, b) => troubleOf(b) - troubleOf(a) || b.ms - a.ms).slice(0, MAX_ROWS),
    ]
    : ["Steps", leaves];
  const names = new Set(leaves.map(({ step }) => step));
  const stageRows = stages.some(({ stage }) => !names.has(stage)) ? stages.slice(0, MAX_ROWS) : [];
  return {
    title: `Run ${slug}`,
    lead: leadOf(report),
    tables: {
      Stages: tableOf(stageRows, { Stage: (row) => row.stage, Time: (row) => duration(row.ms) }),
      [stepsTitle]: tableOf(stepRows, {
        Step: (row) => row.step,
        Type: (row) => row.type,
        Time: (row) => duration(row.ms),
        Visits: (row) => row.visits,
        Retries: (row) => row.retries,
        Failures: (row) => row.failures,
        Tokens: (row) => row.tokens || "",
      }),
      Tokens: tableOf(models, {
        Model: (row) => row.model,
        Attempts: (row) => row.attempts,
        Input: (row) => row.input_tokens,
        Output: (row) => row.output_tokens,
        Total: (row) => row.total_tokens,
      }),
      Decisions: tableOf(decisions.slice(-MAX_ROWS), {
        Gate: (row) => row.step,
        Choice: (row) => row.option,
        Channel: ({ via, said }) =>
          describeChannel(via) +
          (via === "lead" && said ? `, after ${JSON.stringify(truncate(said, 80))}` : ""),
        Text: ({ input = "", input_via }) => input_via ? `${input} (${describeChannel(input_via)})` : input,
      }),
    },
  };
}

function leadOf({ workflow, status, elapsed_ms, waiting_ms, retries, loops, models }: RunReport): string {
  const time = `${duration(elapsed_ms)}, of which ${duration(waiting_ms)} waiting on people`;
  const unmeasured = models.length ? "" : " No harness reported token use.";
  return `${workflow}: ${status} after ${time}. Retries: ${retries}. Steps run again: ${loops}.${unmeasured}`;
}
