import type { ReactNode } from "react";
import type { RunRow } from "../../protocol.ts";
import { Search } from "../parts/controls.tsx";
import { useKeptScroll, useViewState } from "../parts/view_state.ts";
import { ago, baseName } from "../parts/words.ts";
import { linkTo } from "../route.ts";
import { type Status, STATUSES, statusOfRun, tally } from "./statuses.ts";

/** Whatever is in none of these has ended. */
const GROUPS: Partial<Record<Status, string>> = {
  waiting: "Inbox",
  halted: "Not moving",
  stuck: "Not moving",
  paused: "Not moving",
  running: "In progress",
};
const ORDER = ["Inbox", "Not moving", "In progress", "Ended"];
const MAX_LISTED = 200;
const MAX_ASKS_LISTED = 8;

/** The runs by what they need, and within that newest first. */
export function groupsOf(rows: RunRow[]): [string, RunRow[]][] {
  const groups = Map.groupBy(rows, (row) => GROUPS[statusOfRun(row)] ?? "Ended");
  return [...groups].sort(([a], [b]) => ORDER.indexOf(a) - ORDER.indexOf(b));
}

/** Every run, under the questions that can be answered now. `subject` is the run or question that is open. */
export function RunList({ rows, subject }: { rows: RunRow[]; subject: string }): ReactNode {
  const [filter, setFilter] = useViewState("runs", { query: "", status: "", workflow: "" });
  const { query, status, workflow } = filter;
  const scroll = useKeptScroll("runs");
  const matching = rows.filter((row) =>
    (!status || statusOfRun(row) === status) && (!workflow || workflowOf(row) === workflow) &&
    row.slug.includes(query.trim().toLowerCase())
  );
  // A filter that is on stays on offer, though no run is left that it lets through.
  const statuses = tally([...rows.map(statusOfRun), ...status ? [status as Status] : []]).map(([one]) => one);
  const workflows = [...new Set([...rows.map(workflowOf), workflow])].filter(Boolean).sort();
  return (
    <nav className="pane left runs" aria-label="Runs">
      {(rows.length > 1 || query || status || workflow) && (
        <div className="filters">
          <Search label="Find a run" query={query} onChange={(query) => setFilter({ ...filter, query })} />
          <select
            aria-label="Status"
            value={status}
            onChange={({ target }) => setFilter({ ...filter, status: target.value })}
          >
            <option value="">Status</option>
            {statuses.map((one) => <option key={one} value={one}>{STATUSES[one].words}</option>)}
          </select>
          <select
            aria-label="Workflow"
            value={workflow}
            onChange={({ target }) => setFilter({ ...filter, workflow: target.value })}
          >
            <option value="">Workflow</option>
            {workflows.map((one) => <option key={one}>{one}</option>)}
          </select>
        </div>
      )}
      <div ref={scroll} className="groups">
        {groupsOf(matching).map(([title, rows]) => (
          <section key={title} aria-label={title}>
            <h2 className="eyebrow">{title}</h2>
            {rows.slice(0, MAX_LISTED).map((row) => <Row key={row.slug} row={row} subject={subject} />)}
            {rows.length > MAX_LISTED && (
              <p className="hint">Search for the other {rows.length - MAX_LISTED}</p>
            )}
          </section>
        ))}
        {rows.length > 0 && !matching.length && <p className="hint">No run matches.</p>}
      </div>
    </nav>
  );
}

function workflowOf({ workflow }: RunRow): string {
  return baseName(workflow ?? "").replace(/\.\w+$/, "");
}

function Row({ row, subject }: { row: RunRow; subject: string }): ReactNode {
  const { slug, asks = [], askCount = 0 } = row;
  const status = statusOfRun(row);
  const { icon: Icon, tone, words } = STATUSES[status];
  const notes = [GROUPS[status] === "Not moving" && words, workflowOf(row), ago(row.updated_at ?? "")];
  return (
    <>
      <a
        href={linkTo("watch", slug)}
        aria-current={subject.split("/")[0] === slug || undefined}
        data-tone={tone}
        title={row.error ?? row.current_step ?? undefined}
      >
        <Icon role="img" aria-label={words} />
        <strong className="clip">{slug}</strong>
        <small className="clip">{row.workflow ? notes.filter(Boolean).join(" · ") : "Cannot be read"}</small>
      </a>
      {asks.slice(0, MAX_ASKS_LISTED).map(({ step, title, item }) => (
        <a
          key={step}
          className="ask clip"
          href={linkTo("watch", `${slug}/${step}`)}
          aria-current={subject === `${slug}/${step}` || undefined}
        >
          {item && <b>{`${item}: `}</b>}
          {title}
        </a>
      ))}
      {askCount > MAX_ASKS_LISTED && <p className="hint ask">and {askCount - MAX_ASKS_LISTED} more</p>}
    </>
  );
}
