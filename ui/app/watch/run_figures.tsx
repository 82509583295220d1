import { GitPullRequest } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { duration } from "../../../engine/base/duration.ts";
import type { State } from "../../../engine/run/state.ts";
import type { Figures } from "../../protocol.ts";
import { unlessSame, usePolled } from "../parts/polling.ts";
import { host } from "../project.ts";
import { linkTo } from "../route.ts";

const LIVE_MS = 5000;
const ENDED_MS = 60_000;

/** The line under a run's name: its time and tokens, its pull requests, and where it comes from. */
export function RunFigures({ state }: { state: State }): ReactNode {
  const { slug, parent, workflow, run: { status } } = state;
  const { value: figures, again } = usePolled<Figures | undefined>(
    slug,
    status === "running" ? LIVE_MS : ENDED_MS,
    async (last) => unlessSame(last, await host().engine?.figures(slug)),
  );
  useEffect(again, [state.seq]);
  return (
    <div className="figures" role="group" aria-label="Figures">
      {figures && <Totals {...figures} />}
      {pullRequestsOf(state).map((url) => (
        <a
          key={url}
          className="row pull-request"
          href={url}
          title={url}
          target="_blank"
          rel="noopener noreferrer"
        >
          <GitPullRequest aria-hidden />Pull request {/\/(\d+)\/?$/.exec(url)?.[1]}
        </a>
      ))}
      <span className="grow" />
      {parent && <a href={linkTo("watch", parent.slug)}>Part of {parent.slug}</a>}
      <a className="clip" href={linkTo("build", workflow.file)}>{workflow.file}</a>
    </div>
  );
}

function Totals({ elapsed_ms, waiting_ms, tokens, budget }: Figures): ReactNode {
  return (
    <>
      <span>
        Duration <strong>{duration(elapsed_ms)}</strong>
      </span>
      <span>
        Waiting on people <strong>{duration(waiting_ms)}</strong>
      </span>
      <span>
        Tokens <strong>{tokens || budget ? tokens.toLocaleString("en") : "none reported"}</strong>
        {budget !== undefined && ` of ${budget.toLocaleString("en")}`}
      </span>
      {budget !== undefined && (
        <meter aria-label="Budget used" value={tokens} max={budget} high={budget * 0.9} />
      )}
    </>
  );
}

/** A step makes its pull request known as an output named `pull_request`. */
function pullRequestsOf({ steps, run }: State): string[] {
  const values = [...Object.values(steps), run].flatMap(({ outputs }) => outputs?.pull_request ?? []);
  return [...new Set(values.map(String).filter((url) => /^https?:\/\//i.test(url)))];
}
