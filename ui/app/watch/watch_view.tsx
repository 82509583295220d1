import { Activity, CircleAlert } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { RunRow } from "../../protocol.ts";
import { Empty } from "../parts/controls.tsx";
import type { Polled } from "../parts/polling.ts";
import { host } from "../project.ts";
import { go, linkTo } from "../route.ts";
import { groupsOf, RunList } from "./run_list.tsx";
import { RunPanes } from "./run_panes.tsx";

/** `subject` is a run's slug, and then what is looked at in it. */
export function WatchView({ subject, runs }: { subject: string; runs: Polled<RunRow[]> }): ReactNode {
  const rows = runs.value ?? [];
  const [slug] = subject.split("/");
  const first = slug ? undefined : groupsOf(rows).at(0)?.[1][0].slug;
  useEffect(() => void (first && go("watch", first, { replace: true })), [first]);

  if (runs.failure && !runs.value) {
    return (
      <Empty icon={CircleAlert} title="Cannot list the runs">
        <p>{runs.failure}</p>
      </Empty>
    );
  }
  if (!slug) {
    const workflows = <a href={linkTo("workflows")}>Workflows</a>;
    return runs.value && !rows.length && (
      <Empty icon={Activity} title="No runs yet">
        {host().runs
          ? <p>Start one from {workflows}, or ask your coding agent to. It appears here at once.</p>
          : <p>Open the project's folder under {workflows}.</p>}
      </Empty>
    );
  }
  return (
    <div className="panes">
      <RunList rows={rows} subject={subject} />
      <RunPanes key={slug} slug={slug} address={subject.slice(slug.length)} onMoved={runs.again} />
    </div>
  );
}
