import type { JournalRecord } from "../../engine/run/change.ts";
import type { State } from "../../engine/run/state.ts";
import { childRunsIn, reportOf, type RunReport, troubleAcross } from "../../engine/run/history/report.ts";
import { describeChannel } from "../../engine/run/history/timeline.ts";
import { listRuns } from "../../engine/operations/runs.ts";
import { Driver } from "../../engine/driver.ts";
import type { Call } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { duration } from "../terminal/duration.ts";
import { printable } from "../terminal/printable.ts";

interface Page {
  title: string;
  lead: string;
  /** Each table starts with its header, and is left out if that is all it has. */
  tables: Record<string, (string | number)[][]>;
}

const MOST_ROWS = 25;

export async function report(call: Call): Promise<void> {
  const format = call.has("json") ? "json" : call.text("format") ?? "text";
  const show = (data: unknown, page: Page): void =>
    call.print(format === "json" ? data : format === "markdown" ? toMarkdown(page) : toText(page));
  if (!call.has("all")) {
    const one = await reportOn(await call.driver(), true);
    return show(one, runPage(one));
  }
  const reports: RunReport[] = [];
  for (const { slug, error } of await listRuns(call.project)) {
    if (error) call.warn(`warning: left out "${slug}": ${error.split("\n")[0]}`);
    else reports.push(await reportOn(new Driver(call.project, slug), false));
  }
  const steps = troubleAcross(reports);
  const count = (status: string): number => reports.filter((run) => run.status === status).length;
  const rows = steps.slice(0, MOST_ROWS).map((
    row,
  ) => [row.workflow, row.step, row.runs, row.loops, row.retries, row.failures]);
  show({ runs: reports.length, steps }, {
    title: "All runs",
    lead: `${count("done")} done, ${count("failed")} failed, ${count("running")} running.${
      steps.length ? "" : " No step has looped or failed."
    }`,
    tables: {
      "Steps that loop and fail most": [
        ["Workflow", "Step", "Runs", "Loops", "Retries", "Failures"],
        ...rows,
      ],
    },
  });
}

async function reportOn(driver: Driver, withChildren: boolean): Promise<RunReport> {
  const records = await driver.journal();
  const children = new Map<string, { journal: JournalRecord[]; state: State }>();
  const pending = withChildren ? childRunsIn(records) : [];
  for (const { slug } of pending) {
    const child = new Driver(driver.project, slug);
    if (!child.exists()) continue;
    const journal = await child.journal();
    children.set(slug, { journal, state: await child.read((run) => run.snapshot()) });
    pending.push(...childRunsIn(journal));
  }
  return driver.read((run) =>
    reportOf(records, run.snapshot(), Date.now(), { workflow: run.plan.files[run.plan.main], children })
  );
}

function runPage(
  { slug, workflow, status, elapsed_ms, waiting_ms, retries, loops, stages, steps, models, decisions }:
    RunReport,
): Page {
  const leaves = steps.filter(({ type }) => !["subworkflow", "parallel", "map", "dag"].includes(type));
  const longest = leaves.toSorted((a, b) => b.ms - a.ms).slice(0, MOST_ROWS);
  const names = new Set(leaves.map(({ step }) => step));
  const stageRows = stages.some(({ stage }) => !names.has(stage)) ? stages.slice(0, MOST_ROWS) : [];
  return {
    title: `Run ${slug}`,
    lead:
      `${workflow}: ${status} after ${duration(elapsed_ms)}, of which ${
        duration(waiting_ms)
      } waiting on people. ` +
      `Retries: ${retries}. Loops: ${loops}.${models.length ? "" : " No harness reported token use."}`,
    tables: {
      Stages: [["Stage", "Time"], ...stageRows.map(({ stage, ms }) => [stage, duration(ms)])],
      [leaves.length > longest.length ? `The ${MOST_ROWS} longest steps` : "Steps"]: [
        ["Step", "Type", "Time", "Visits", "Retries", "Failures", "Tokens"],
        ...(leaves.length > longest.length ? longest : leaves)
          .map((
            row,
          ) => [
            row.step,
            row.type,
            duration(row.ms),
            row.visits,
            row.retries,
            row.failures,
            row.tokens || "",
          ]),
      ],
      Tokens: [
        ["Model", "Attempts", "Input", "Output", "Total"],
        ...models.map((
          row,
        ) => [row.model, row.attempts, row.input_tokens, row.output_tokens, row.total_tokens]),
      ],
      Decisions: [
        ["Gate", "Choice", "Channel", "Text"],
        ...decisions.slice(-MOST_ROWS).map((
          { step, option, via, input = "" },
        ) => [step, option, describeChannel(via), input]),
      ],
    },
  };
}

function filled({ tables }: Page): [string, string[][]][] {
  return Object.entries(tables).filter(([, rows]) => rows.length > 1).map((
    [name, rows],
  ) => [name, rows.map((row) => row.map(String))]);
}

function toText(page: Page): string {
  return [`${page.title}\n${page.lead}`, ...filled(page).map(([name, rows]) => `${name}\n${columns(rows)}`)]
    .join("\n\n");
}

function toMarkdown(page: Page): string {
  const escape = (text: string): string =>
    printable(text).replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&#@~]/g, "\\$&");
  const line = (cells: string[]): string => `| ${cells.map(escape).join(" | ")} |`;
  const tables = filled(page).map(([name, [header, ...rows]]) =>
    [`### ${name}\n`, line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n")
  );
  return [`## ${escape(page.title)}`, escape(page.lead), ...tables].join("\n\n");
}
