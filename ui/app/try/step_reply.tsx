import type { ReactNode } from "react";
import { own } from "../../../engine/base/json.ts";
import { findPlace } from "../../../engine/run/scope.ts";
import type { AskAction } from "../../../engine/run/actions.ts";
import { gateAction } from "../../../engine/run/questions/gates.ts";
import { interviewAction, unanswered } from "../../../engine/run/questions/interview.ts";
import type { Reply } from "../../../engine/simulation/reply.ts";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import type { Answer } from "../../protocol.ts";
import { briefOf } from "../../runs.ts";
import { Button } from "../parts/controls.tsx";
import { Question } from "../watch/question.tsx";
import type { Statuses } from "../watch/statuses.ts";
import { StepHead, StepResult, Texts } from "../watch/step_pane.tsx";
import type { Guide } from "./guide.ts";
import { ReplyForm } from "./reply_form.tsx";
import { filesUnderReview, ShownFiles } from "./shown_files.tsx";
import { isWork } from "./walk.ts";

interface Props {
  simulation: Simulation;
  guide: Guide;
  statuses: Statuses;
  step: string;
  /** The person has replied to it. */
  replied: boolean;
  onReply(reply: Reply): void;
  onStandIn(): void;
}

/** One step of a simulation: the way to answer it while it is open, and its result afterwards. */
export function StepReply(
  { simulation, guide, statuses, step, replied, onReply, onStandIn }: Props,
): ReactNode {
  const node = findPlace(simulation.run, step)?.node;
  const builtin = node?.type === "builtin" ? own(simulation.builtins, node.call) : undefined;
  const unasked = builtin && !replied ? simulation.moves.findLast((move) => move.step === step) : undefined;
  const need = simulation.needOf(step);
  const keptAs = `tried ${simulation.run.plan.main} ${step}`;
  const answer = (given: Answer): void =>
    onReply(
      given.type === "interview"
        ? { answers: given.responses }
        : { option: "option" in given ? given.option : undefined, input: given.input },
    );
  const body = (): ReactNode => {
    if (isWork(simulation, step)) {
      return (
        <ReplyForm
          simulation={simulation}
          step={step}
          offered={guide.replyTo(simulation, step)}
          onReply={onReply}
        />
      );
    }
    if (need === "decision") {
      const question = gateAction(simulation.run, step);
      return (
        <Question question={question} keptAs={keptAs} onAnswer={answer}>
          <ShownFiles
            title="Under review"
            simulation={simulation}
            paths={filesUnderReview(simulation, step, question.prompt)}
          />
        </Question>
      );
    }
    if (need === "interview") {
      return (
        <>
          <Button onClick={() => onReply({})}>Make up every answer</Button>
          <Question question={wholeInterview(simulation, step)} keptAs={keptAs} onAnswer={answer} />
        </>
      );
    }
    return (
      <>
        <StepResult statuses={statuses} path={step} />
        {unasked && !unasked.reply.real && (
          <p className="hint">It cannot run here, so these outputs are made up.</p>
        )}
        {unasked && <Button onClick={onStandIn}>Go back and reply in its place</Button>}
        <Texts texts={{ ...briefOf(simulation.run, step), rerendered: false }} />
      </>
    );
  };
  return (
    <>
      <StepHead statuses={statuses} path={step} />
      <div className="pane-body" tabIndex={0}>
        {builtin && <p>{builtin.summary}.</p>}
        {body()}
      </div>
    </>
  );
}

/** A simulation takes an interview in one reply, so every question is asked at once. */
function wholeInterview({ run }: Simulation, step: string): AskAction {
  const questions = unanswered(run.entry(step)!.interview!).map(({ id, question, ...rest }) => ({
    section: id,
    prompt: question,
    ...rest,
  }));
  return { ...interviewAction(run, step), action: "ask_interview_batch", questions };
}
