import { describeNow, todoOf } from "../../engine/run/todo.ts";
import { listRuns } from "../../engine/operations/runs.ts";
import type { RunSummary } from "../../engine/run/history/summary.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";
import { dateAndTime } from "../../engine/base/duration.ts";
import { printable } from "../../engine/base/printable.ts";

const BOXES = { completed: "[x]", in_progress: "[>]", pending: "[ ]" };

export async function todo(call: Call): Promise<void> {
  const list = await (await call.driver()).read((run) => {
    const { slug, workflow, run: { status } } = run.state;
    const tasks = todoOf(run, true);
    const items = tasks.map(({ content, status }) => ({ label: content.split(" — ")[0], status }));
    return { slug, workflow: workflow.file, status, items, now: describeNow(run), tasks };
  });
  if (call.has("json")) return call.print(list);
  const lines = list.tasks.map(({ content, status }) => `${BOXES[status]} ${content}`);
  call.print(
    printable([`${list.slug}: ${list.status}`, ...lines.length ? lines : [list.now]].join("\n").trim()),
  );
}

export async function runs(call: Call): Promise<void> {
  const runs = await listRuns(call.project);
  if (call.has("json") || !call.interactive) {
    // The protocol calls every child run `repo-lld`.
    return call.print({
      runs: runs.map((run) => ({ ...run, kind: run.parent_slug ? "repo-lld" : "feature" })),
    });
  }
  if (!runs.length) return call.print('There are no runs yet. Start one with "maestro init".');
  call.print(columns([["Run", "State", "Workflow", "Updated (UTC)", "At"], ...runs.map(runRow)]));
}

function runRow(
  { slug, status, waiting, paused, workflow_id, active, updated_at, error }: RunSummary,
): string[] {
  const state = paused && status === "running" ? "paused" : status;
  const at = active.slice(0, 2).join(", ") + (active.length > 2 ? ", …" : "");
  return [
    slug,
    waiting ? "waiting on you" : state,
    workflow_id ?? "",
    dateAndTime(updated_at ?? ""),
    error?.split("\n")[0] ?? at,
  ];
}
