import { FileDiff, Hand } from "lucide-react";
import type { ReactNode } from "react";
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Run } from "../../../engine/run/run.ts";
import { type Answer, EVIDENCE_FILE } from "../../protocol.ts";
import { askOf } from "../../standing.ts";
import { withoutDiffCommand } from "../../wording.ts";
import { Notice } from "../parts/controls.tsx";
import { PaneHead } from "../parts/pane_head.tsx";
import { baseName } from "../parts/words.ts";
import { host } from "../project.ts";
import { draftsOf } from "./answer_draft.ts";
import { artifactsOf, FileList, type OpenDocument, shownAt, StepList } from "./facts.tsx";
import { settleLooks } from "./looks.ts";
import { Question } from "./question.tsx";
import { useChangedSinceRead } from "./unread.ts";

interface Props extends OpenDocument {
  run: Run;
  question: AskAction;
  others: AskAction[];
  /** Why it cannot be answered now. */
  obstacle?: string;
  onChoose(step: string): void;
  onAnswer(answer: Answer): Promise<void>;
  /** What it is about besides documents. */
  children?: ReactNode;
}

/** A question that a real run has for a person, with the documents that it is about. */
export function Decision(
  { run, question: asked, others, obstacle, onChoose, onAnswer, children, ...reading }: Props,
): ReactNode {
  const { step } = asked;
  const isAboutCode = shownAt(run, step).some((path) => EVIDENCE_FILE.test(path));
  const question = isAboutCode && "prompt" in asked
    ? { ...asked, prompt: withoutDiffCommand(asked.prompt) }
    : asked;
  const interview = run.entry(step)?.interview;
  const prompt = "prompt" in question ? question.prompt : "";
  const said = "context" in question ? prompt + JSON.stringify(question.context) : prompt;
  const files = [
    ...new Set([...shownAt(run, step), ...artifactsOf(run).filter((path) => said.includes(path))]),
  ];
  const changed = useChangedSinceRead(run.state, files, reading.reading);
  const material = (
    <>
      {children}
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
  const { title, item } = askOf(run, question);
  const rest = others.map((other) => other.step).filter((other) => other !== step);
  const answer = (given: Answer): Promise<void> => onAnswer(given).then(() => settleLooks(run.state, files));
  const refusal = host().engine
    ? obstacle
    : "The offline page only reads runs. Answer in the page that Maestro serves.";
  return (
    <>
      <PaneHead
        urgent
        icon={Hand}
        tone="amber"
        kind={obstacle ? "On hold" : "Waiting for you"}
        title={title}
        item={item}
      />
      <div className="pane-body">
        {refusal
          ? (
            <>
              <p className="asked">{prompt}</p>
              {material}
              <p className="hint">{refusal}</p>
            </>
          )
          : (
            <Question
              keptAs={draftsOf(run.state) + step}
              question={question}
              titles={Object.fromEntries(interview?.questions.map(({ id, title }) => [id, title]) ?? [])}
              onAnswer={answer}
            >
              {material}
            </Question>
          )}
        <StepList title="Also waiting" run={run} steps={rest} onChoose={onChoose} />
      </div>
    </>
  );
}
