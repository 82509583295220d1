import { FileDiff, Hand } from "lucide-react";
import type { ReactNode } from "react";
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Run } from "../../../engine/run/run.ts";
import { findPlace } from "../../../engine/run/scope.ts";
import type { Answer } from "../../protocol.ts";
import { Notice, Verbatim } from "../parts/controls.tsx";
import { PaneHead } from "../parts/pane_head.tsx";
import { host } from "../project.ts";
import { artifactsOf, FileList, type OpenDocument, StepList } from "./facts.tsx";
import { Question } from "./question.tsx";
import { settleLooks } from "./looks.ts";
import { useChangedSinceRead } from "./unread.ts";
import { baseName } from "../parts/words.ts";

interface Props extends OpenDocument {
  run: Run;
  question: AskAction;
  others: AskAction[];
  onChoose(step: string): void;
  onAnswer(answer: Answer): Promise<void>;
}

/** A question that a real run has for a person, with the documents that it is about. */
export function Decision({ run, question, others, onChoose, onAnswer, ...reading }: Props): ReactNode {
  const { step, token } = question;
  const prompt = "prompt" in question ? question.prompt : "";
  const shown = question.action === "ask_gate"
    ? question.show ?? []
    : Object.keys(run.entry(step)?.shown ?? {});
  const files = [...new Set([...shown, ...artifactsOf(run).filter((path) => prompt.includes(path))])];
  const changed = useChangedSinceRead(run.state, files, reading.reading);
  const list = (
    <>
      <FileList title="Under review" paths={files} {...reading} />
      {changed.length > 0 && (
        <Notice tone="amber" icon={FileDiff}>
          <p>
            {changed.map(baseName).join(", ")} changed since you last read{" "}
            {changed.length > 1 ? "them" : "it"}.
          </p>
        </Notice>
      )}
    </>
  );
  // A gate that is asked again has a new token, and what was typed for it stays.
  const asking = question.action === "ask_gate" ? run.entry(step)!.visits : token;
  const keptAs = `${run.state.slug} ${run.state.created_at} ${step} ${asking}`;
  const rest = others.map((other) => other.step).filter((other) => other !== step);
  const answer = (given: Answer): Promise<void> => onAnswer(given).then(() => settleLooks(run.state, files));
  return (
    <>
      <PaneHead
        urgent
        icon={Hand}
        tone="amber"
        kind="Waiting for you"
        title={findPlace(run, step)?.node.label ?? step}
      />
      <div className="pane-body">
        {host().engine
          ? (
            <Question
              key={keptAs}
              keptAs={keptAs}
              question={question}
              onAnswer={answer}
            >
              {list}
            </Question>
          )
          : (
            <>
              <p className="asked">{prompt}</p>
              {list}
              <p className="hint">
                The offline page only reads runs. Answer in <code>maestro ui</code>, or in a terminal:
              </p>
              <Verbatim label="Command" text={`maestro answer --slug ${run.state.slug}`} />
            </>
          )}
        <StepList title="Also waiting" steps={rest} onChoose={onChoose} />
      </div>
    </>
  );
}
