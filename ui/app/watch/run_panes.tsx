import { CircleAlert, FileDiff, ScrollText } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Answer, Controlled, RunControl, RunView } from "../../protocol.ts";
import { detachedRun } from "../../runs.ts";
import type { Stamped } from "../hosts/host.ts";
import { Empty } from "../parts/controls.tsx";
import { toast } from "../parts/overlays.tsx";
import { usePolled } from "../parts/polling.ts";
import { host } from "../project.ts";
import { go } from "../route.ts";
import { draftsOf } from "./answer_draft.ts";
import { Decision } from "./decision.tsx";
import { DiffSheet } from "./diff_sheet.tsx";
import { Evidence, useChanges } from "./evidence.tsx";
import { Listed } from "./facts.tsx";
import { failedStepAt, LogSheet } from "./failure.tsx";
import { addressOf, type Focus, focusAt, focusOn, questionsAt, topLevel } from "./focus.ts";
import { Reader } from "./reader.tsx";
import { RunGraph } from "./run_graph.tsx";
import { RunHead } from "./run_head.tsx";
import { RunSummary } from "./run_summary.tsx";
import { Statuses } from "./statuses.ts";
import { StepPane } from "./step_pane.tsx";
import { Timeline } from "./timeline.tsx";
import { Unsent } from "./unsent.tsx";

/** One run, live: its graph or what is under review in the middle, and a question or a step beside it. */
export function RunPanes(
  { slug, address, onMoved }: { slug: string; address: string; onMoved(): void },
): ReactNode {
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
  const lookAgain = (): void => (polled.again(), onMoved());
  const answer = async (given: Answer): Promise<void> => {
    await host().engine!.answer(slug, given).finally(lookAgain);
    toast("Recorded. The lead picks it up from here");
  };
  const control = (wish: RunControl): Promise<Controlled> =>
    host().engine!.control(slug, wish).finally(lookAgain);
  return (
    <LoadedRun view={view} address={address} failure={polled.failure} onAnswer={answer} onControl={control} />
  );
}

interface Props {
  view: RunView;
  /** What is looked at, as `addressOf` writes it. */
  address: string;
  failure?: string;
  onAnswer(answer: Answer): Promise<void>;
  onControl(wish: RunControl): Promise<Controlled>;
}

/** What the middle shows. `material` is what the question is about, a diff or a failed script's log. */
type Middle = "graph" | "material" | { file: string };

function LoadedRun({ view, address, failure, onAnswer, onControl }: Props): ReactNode {
  const { plan, state, standing, questions, held } = view;
  const halted = standing === "halted";
  const waiting = halted ? [] : questions.map(({ step }) => step);
  const statuses = useMemo(
    () => new Statuses(detachedRun(plan, state), waiting, halted ? state.run.cursors : held),
    [view],
  );
  const routes = useMemo(() => new Set(view.routes), [view]);
  const { run } = statuses;
  const chosen = focusAt(run, address);
  const offered = chosen ? questionsAt(run, questions, chosen) : questions;
  // A question that is being answered is not pushed aside by a newer one.
  const asked = useRef<string>(undefined);
  const question = offered.find(({ step }) => step === asked.current) ?? offered.at(0);
  asked.current = question?.step;
  // Until the person looks elsewhere, the graph follows the questions.
  const focus = chosen ?? { level: question ? focusOn(run, question.step).level : topLevel(run) };

  // What was opened for one question closes with it.
  const [opened, setOpened] = useState<{ step?: string; middle: Middle }>();
  if (opened && opened.step !== question?.step) setOpened(undefined);
  const middle = opened?.middle ?? "material";
  const open = (middle: Middle): void => setOpened({ step: question?.step, middle });
  const setFocus = (next: Focus): void => go("watch", state.slug + addressOf(run, next), { replace: true });
  const show = (step: string): void => (setOpened(undefined), setFocus(focusOn(run, step)));
  const reading = {
    reading: typeof middle === "object" ? middle.file : undefined,
    onRead: (file: string) => open({ file }),
  };
  const draftKey = question && host().engine && takesFeedback(question)
    ? draftsOf(state) + question.step
    : undefined;
  const failed = question && failedStepAt(run, question.step);
  const { value: changes = [], failure: noChanges } = useChanges(run, question);

  const centre = (): ReactNode => {
    const onClose = (): void => open("graph");
    if (typeof middle === "object") {
      return (
        <Reader key={middle.file} state={state} path={middle.file} draftKey={draftKey} onClose={onClose} />
      );
    }
    if (middle === "material" && changes.length) {
      return <DiffSheet changes={changes} draftKey={draftKey} onClose={onClose} />;
    }
    if (middle === "material" && failed) {
      return <LogSheet slug={state.slug} step={failed} onClose={onClose} />;
    }
    return (
      <>
        <RunGraph statuses={statuses} routes={routes} focus={focus} onFocus={setFocus} />
        <Timeline moments={view.timeline} earlier={view.earlier} onChoose={show} />
      </>
    );
  };
  const details = (): ReactNode => {
    if (question) {
      return (
        <Decision
          key={question.step}
          run={run}
          question={question}
          others={questions}
          obstacle={halted ? "This can be answered once the run is no longer halted." : undefined}
          onChoose={show}
          onAnswer={onAnswer}
          {...reading}
        >
          {middle !== "material" && (failed || changes.length > 0) && (
            <Listed
              icon={failed ? ScrollText : FileDiff}
              words={failed ? "Log" : "Changes"}
              on={false}
              onClick={() => open("material")}
            />
          )}
          <Evidence changes={changes} prompt={"prompt" in question ? question.prompt : ""} />
        </Decision>
      );
    }
    const shared = { waiting, onChoose: show, ...reading };
    return focus.step
      ? <StepPane key={focus.step} statuses={statuses} path={focus.step} {...shared} />
      : <RunSummary run={run} standing={standing} {...shared} />;
  };
  return (
    <>
      <div className="centre">
        <RunHead
          view={view}
          statuses={statuses}
          step={focus.step}
          failure={failure ?? noChanges}
          onChoose={show}
          onControl={onControl}
        />
        {centre()}
      </div>
      <aside className="pane right" aria-label="Details">
        {details()}
        <Unsent run={run} />
      </aside>
    </>
  );
}

function takesFeedback(question: AskAction): boolean {
  return question.action === "ask_gate"
    ? question.options.some(({ input }) => input)
    : question.action === "ask_input";
}
