import { CircleAlert, FileWarning } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Answer, RunView } from "../../protocol.ts";
import { detachedRun } from "../../runs.ts";
import type { Stamped } from "../hosts/host.ts";
import { Badge, Empty, Notice } from "../parts/controls.tsx";
import { toast } from "../parts/overlays.tsx";
import { usePolled } from "../parts/polling.ts";
import { host } from "../project.ts";
import { linkTo } from "../route.ts";
import { Decision } from "./decision.tsx";
import { Reader } from "./reader.tsx";
import { type Focus, focusOn, RunGraph, topLevel } from "./run_graph.tsx";
import { RunSummary } from "./run_summary.tsx";
import { STATUSES, Statuses } from "./statuses.ts";
import { StepPane } from "./step_pane.tsx";
import { Timeline } from "./timeline.tsx";

/** One run, live: its graph or one of its documents in the middle, and a question or a step beside it. */
export function RunPanes({ slug, onMoved }: { slug: string; onMoved(): void }): ReactNode {
  const polled = usePolled<Stamped<RunView>>(slug, 500, async (last) => {
    const next = await host().runs!.view(slug, last?.stamp);
    return next.value ? next : last!;
  });
  const view = polled.value?.value;
  if (!view) {
    return polled.failure && (
      <Empty icon={CircleAlert} title={`Cannot open ${slug}`}>
        <p>{polled.failure}</p>
      </Empty>
    );
  }
  const answer = async (given: Answer): Promise<void> => {
    await host().engine!.answer(slug, given).finally(polled.again);
    toast("Recorded. The lead picks it up from here");
    onMoved();
  };
  return <LoadedRun view={view} failure={polled.failure} onAnswer={answer} />;
}

function LoadedRun(
  { view, failure, onAnswer }: { view: RunView; failure?: string; onAnswer(answer: Answer): Promise<void> },
): ReactNode {
  const { plan, state, questions, held, edited } = view;
  const statuses = useMemo(
    () => new Statuses(detachedRun(plan, state), questions.map(({ step }) => step), held),
    [view],
  );
  const routes = useMemo(() => new Set(view.routes), [view]);
  const { run } = statuses;
  const [chosen, setFocus] = useState<Focus>();
  const [reading, setReading] = useState<string>();
  // A question that is being answered is not pushed aside by a newer one.
  const asked = useRef<string>(undefined);
  const question = questions.find(({ step }) => step === (chosen?.step ?? asked.current)) ??
    (chosen?.step ? undefined : questions[0]);
  asked.current = question?.step;
  // Until the person looks elsewhere, the graph follows the questions.
  const focus = chosen ?? { level: question ? focusOn(run, question.step).level : topLevel(run) };
  const show = (step: string): void => (setFocus(focusOn(run, step)), setReading(undefined));
  // An answered question's documents close with it.
  useEffect(() => setReading(undefined), [question?.step]);
  const overall = state.run.status !== "running"
    ? state.run.status
    : questions.length
    ? "waiting"
    : state.run.pause
    ? "paused"
    : "running";
  const { words, ...look } = STATUSES[overall];

  return (
    <>
      <div className="centre">
        <div className="toolbar">
          <h1 className="clip">{state.slug}</h1>
          {overall === "waiting"
            ? (
              <button type="button" onClick={() => show(questions[0].step)}>
                <Badge {...look}>{words}</Badge>
              </button>
            )
            : <Badge {...look}>{words}</Badge>}
          <span className="grow" />
          {state.parent && (
            <a className="hint" href={linkTo("watch", state.parent.slug)}>Part of {state.parent.slug}</a>
          )}
          <a className="hint clip" href={linkTo("build", plan.main)}>{plan.main}</a>
        </div>
        {failure && (
          <Notice tone="red" icon={CircleAlert}>
            <p>{failure}</p>
          </Notice>
        )}
        {edited.length > 0 && state.run.status === "running" && (
          <Notice tone="amber" icon={FileWarning}>
            <p>
              {edited.join(", ")} changed, which halts this run. Undo the edit, or run{" "}
              <code>maestro rebase --slug {state.slug}</code>.
            </p>
          </Notice>
        )}
        {reading
          ? <Reader key={reading} state={state} path={reading} onClose={() => setReading(undefined)} />
          : (
            <>
              <RunGraph statuses={statuses} routes={routes} focus={focus} onFocus={setFocus} />
              <Timeline moments={view.timeline} earlier={view.earlier} slug={state.slug} onChoose={show} />
            </>
          )}
      </div>
      <aside className="pane right" aria-label="Details">
        {question
          ? (
            <Decision
              key={question.step}
              run={run}
              question={question}
              others={questions}
              reading={reading}
              onRead={setReading}
              onChoose={show}
              onAnswer={onAnswer}
            />
          )
          : focus.step
          ? (
            <StepPane
              key={focus.step}
              statuses={statuses}
              path={focus.step}
              reading={reading}
              onRead={setReading}
            />
          )
          : <RunSummary run={run} onChoose={show} reading={reading} onRead={setReading} />}
      </aside>
    </>
  );
}
