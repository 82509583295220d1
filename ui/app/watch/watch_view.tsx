import { Activity, CircleAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { RunSummary } from "../../../engine/run/history/summary.ts";
import { Empty, Search } from "../parts/controls.tsx";
import type { Polled } from "../parts/polling.ts";
import { ago, baseName } from "../parts/words.ts";
import { host } from "../project.ts";
import { linkTo } from "../route.ts";
import { RunPanes } from "./run_panes.tsx";
import { STATUSES, statusOfRun } from "./statuses.ts";

const GROUPS = {
  "Waiting for a person": ["waiting"],
  "In progress": ["running", "paused"],
  "Ended": ["done", "failed"],
};
const MAX_LISTED = 200;

export function WatchView({ slug, runs }: { slug: string; runs: Polled<RunSummary[]> }): ReactNode {
  const [query, setQuery] = useState("");
  const rows = runs.value ?? [];
  const groups = Object.entries(GROUPS).map(([title, statuses]) => (
    {
      title,
      rows: rows.filter((row) =>
        statuses.includes(statusOfRun(row)) && row.slug.includes(query.toLowerCase())
      ),
    }
  )).filter(({ rows }) => rows.length);
  const first = groups[0]?.rows[0].slug;
  useEffect(() => void (!slug && first && location.replace(linkTo("watch", first))), [slug, first]);

  if (runs.failure && !runs.value) {
    return (
      <Empty icon={CircleAlert} title="Cannot list the runs">
        <p>{runs.failure}</p>
      </Empty>
    );
  }
  if (!slug) {
    return runs.value && !rows.length && (
      <Empty icon={Activity} title="No runs yet">
        <p>
          {host().runs
            ? (
              <>
                Start one from <a href={linkTo("workflows")}>Workflows</a>, or with{" "}
                <code>maestro init</code>. It appears here at once.
              </>
            )
            : (
              <>
                Open the project's folder under <a href={linkTo("workflows")}>Workflows</a>, or run{" "}
                <code>maestro ui</code> in it.
              </>
            )}
        </p>
      </Empty>
    );
  }
  return (
    <div className="panes">
      <nav className="pane left runs" aria-label="Runs">
        {rows.length > 8 && <Search label="Find a run" query={query} onChange={setQuery} />}
        {groups.map(({ title, rows }) => (
          <section key={title}>
            <h2 className="eyebrow">{title}</h2>
            {rows.slice(0, MAX_LISTED).map((row) => (
              <Row key={row.slug} row={row} current={row.slug === slug} />
            ))}
            {rows.length > MAX_LISTED && (
              <p className="hint">Search for the other {rows.length - MAX_LISTED}</p>
            )}
          </section>
        ))}
      </nav>
      <RunPanes key={slug} slug={slug} onMoved={runs.again} />
    </div>
  );
}

function Row({ row, current }: { row: RunSummary; current: boolean }): ReactNode {
  const { icon: Icon, tone, words } = STATUSES[statusOfRun(row)];
  return (
    <a
      href={linkTo("watch", row.slug)}
      aria-current={current || undefined}
      data-tone={tone}
      title={row.error ?? row.current_step ?? undefined}
    >
      <Icon role="img" aria-label={words} />
      <strong className="clip">{row.slug}</strong>
      <small className="clip">
        {row.workflow
          ? `${baseName(row.workflow).replace(/\.\w+$/, "")} · ${ago(row.updated_at!)}`
          : "Cannot be read"}
      </small>
    </a>
  );
}
