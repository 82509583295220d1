import type { ReactNode } from "react";
import type { AskedQuestion, InterviewAction, InterviewBatchAction } from "../../../engine/run/actions.ts";
import type { InterviewResponse } from "../../../engine/run/events.ts";
import type { Answer } from "../../protocol.ts";
import { Button } from "../parts/controls.tsx";
import { useKept } from "../parts/kept.ts";
import { Markdown } from "../parts/markdown.tsx";
import { Words } from "./gate.tsx";

interface Props {
  question: InterviewAction | InterviewBatchAction;
  busy: boolean;
  keptAs?: string;
  onAnswer(answer: Answer): void;
}

/** The open questions of an interview. Any that are left unanswered stay open. */
export function Interview({ question, busy, keptAs, onAnswer }: Props): ReactNode {
  const { step, token, progress } = question;
  const asked = question.action === "ask_interview" ? [question] : question.questions;
  const [given, setGiven] = useKept(keptAs, new Map<string, InterviewResponse>());
  const responses = [...given].filter(([section, { answer, defer }]) =>
    asked.some((open) => open.section === section) && (answer ?? defer ?? "chosen").trim()
  );
  const submit = (): void =>
    onAnswer({ type: "interview", step, token, responses: Object.fromEntries(responses) });
  return (
    <form className="stack" onSubmit={(event) => (event.preventDefault(), submit())}>
      <p className="hint">{progress.confirmed} of {progress.total} answered</p>
      {asked.map((one) => (
        <Question
          key={one.section}
          question={one}
          response={given.get(one.section)}
          onChange={(response) => setGiven(new Map(given).set(one.section, response))}
        />
      ))}
      <Button type="submit" look="primary" disabled={busy || !responses.length}>
        Record {responses.length > 1 ? `${responses.length} answers` : "answer"}
      </Button>
    </form>
  );
}

interface QuestionProps {
  question: AskedQuestion;
  response?: InterviewResponse;
  onChange(response: InterviewResponse): void;
}

function Question({ question, response = {}, onChange }: QuestionProps): ReactNode {
  const { section, title, prompt, proposal, why, must_resolve, alternatives } = question;
  const choice = (words: string, detail: string, on: boolean, value: InterviewResponse): ReactNode => (
    <label key={JSON.stringify(value)} className="choice">
      <input
        type="radio"
        name={section}
        checked={on}
        onChange={() =>
          onChange(value)}
      />
      <span>{words}{detail && <small>{detail}</small>}</span>
    </label>
  );
  return (
    <fieldset className="stack tight question" aria-label={title}>
      <h3>{title}</h3>
      <Markdown text={prompt} breaks />
      {why && <p className="hint">{why}</p>}
      {must_resolve.length > 0 && <p className="hint">To settle: {must_resolve.join("; ")}</p>}
      {proposal && choice("Accept the proposal", proposal, Boolean(response.accept), { accept: true })}
      {alternatives.map(({ label, tradeoff }, index) =>
        choice(label, tradeoff, response.option === index + 1, { option: index + 1 })
      )}
      {choice("Answer in my own words", "", response.answer !== undefined, { answer: "" })}
      {response.answer !== undefined && (
        <Words
          label="Your answer"
          text={response.answer}
          onChange={(answer) => onChange({ answer })}
        />
      )}
      {proposal && choice("Assume the proposal for now", "", Boolean(response.assume), { assume: true })}
      {choice("Decide later", "", response.defer !== undefined, { defer: "" })}
      {response.defer !== undefined && (
        <Words
          label="Why it can wait"
          text={response.defer}
          onChange={(defer) => onChange({ defer })}
        />
      )}
    </fieldset>
  );
}
