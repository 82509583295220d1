import type { ReactNode } from "react";
import { isValues, type Json, own } from "../../../engine/base/json.ts";
import type { AskedQuestion, InterviewAction, InterviewBatchAction } from "../../../engine/run/actions.ts";
import type { InterviewResponse } from "../../../engine/run/events.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { Button } from "../parts/controls.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { count } from "../parts/words.ts";
import { type AnswerDraft, changeDraft, type ResponseDraft, useAnswerDraft } from "./answer_draft.ts";
import { Facts, Part } from "./facts.tsx";
import { Words } from "./gate.tsx";
import type { FormProps } from "./question.tsx";

/** The open questions of an interview, under its context and earlier answers. Any left unanswered stay open. */
export function Interview(
  { question, titles, busy, keptAs, onAnswer, children }: FormProps<InterviewAction | InterviewBatchAction>,
): ReactNode {
  const { step, token, progress, context, confirmed } = question;
  const asked = question.action === "ask_interview" ? [question] : question.questions;
  const { responses: drafts } = useAnswerDraft(keptAs);
  const responses = new Map(asked.flatMap(({ section }) => {
    const response = responseOf(own(drafts, section));
    return response ? [[section, response]] : [];
  }));
  const rest = ({ responses: all = {} }: AnswerDraft): AnswerDraft => ({
    responses: Object.fromEntries(Object.entries(all).filter(([section]) => !responses.has(section))),
  });
  const submit = (): void =>
    onAnswer({ type: "interview", step, token, responses: Object.fromEntries(responses) }, rest);
  return (
    <form className="stack" onSubmit={(event) => (event.preventDefault(), submit())}>
      <Context context={context} />
      {children}
      {progress.confirmed > 0 && (
        <details className="earlier" open={progress.confirmed <= 3}>
          <summary className="eyebrow">{count(progress.confirmed, "earlier answer")}</summary>
          {Object.entries(confirmed).map(([section, answer]) => (
            <div key={section} className="decided">
              <p className="hint">{own(titles, section) ?? section}</p>
              <p className="typed">{answer}</p>
            </div>
          ))}
        </details>
      )}
      <p className="hint">{progress.confirmed} of {progress.total} answered</p>
      {asked.map((one) => (
        <Question
          key={one.section}
          question={one}
          draft={own(drafts, one.section)}
          onChange={(draft) =>
            changeDraft(keptAs, ({ responses }) => ({ responses: { ...responses, [one.section]: draft } }))}
        />
      ))}
      <Button type="submit" look="primary" disabled={busy || !responses.size}>
        Record {responses.size > 1 ? `${responses.size} answers` : "answer"}
      </Button>
    </form>
  );
}

function Context({ context }: { context: Json }): ReactNode {
  if (isValues(context)) return <Facts title="Context" values={context} />;
  const text = [context].flat().map(toText).join("\n").trim();
  return text && (
    <Part title="Context">
      <Markdown text={text} breaks />
    </Part>
  );
}

/** `undefined` while the choice lacks its text. */
function responseOf(draft: ResponseDraft | undefined): InterviewResponse | undefined {
  if (!draft) return undefined;
  const { choice } = draft;
  if (typeof choice === "number") return { option: choice };
  if (choice === "accept" || choice === "assume") return { [choice]: true };
  return draft[choice]?.trim() ? { [choice]: draft[choice] } : undefined;
}

interface QuestionProps {
  question: AskedQuestion;
  draft?: ResponseDraft;
  onChange(draft: ResponseDraft): void;
}

function Question({ question, draft, onChange }: QuestionProps): ReactNode {
  const { section, title, prompt, proposal, why, must_resolve, alternatives } = question;
  const offer = (choice: ResponseDraft["choice"], words: string, detail = ""): ReactNode => (
    <label key={choice} className="choice">
      <input
        type="radio"
        name={section}
        checked={draft?.choice === choice}
        onChange={() =>
          onChange({ ...draft, choice })}
      />
      <span>{words}{detail && <small>{detail}</small>}</span>
    </label>
  );
  const field = (choice: "answer" | "defer", label: string): ReactNode =>
    draft?.choice === choice && (
      <Words
        label={label}
        text={draft[choice] ?? ""}
        onChange={(text) => onChange({ ...draft, [choice]: text })}
      />
    );
  return (
    <fieldset className="stack tight question" aria-label={title}>
      <h3>{title}</h3>
      <Markdown text={prompt} breaks />
      {why && <p className="hint">{why}</p>}
      {must_resolve.length > 0 && <p className="hint">To settle: {must_resolve.join("; ")}</p>}
      {proposal && offer("accept", "Accept the proposal", proposal)}
      {alternatives.map(({ label, tradeoff }, index) => offer(index + 1, label, tradeoff))}
      {offer("answer", "Answer in my own words")}
      {field("answer", "Your answer")}
      {proposal && offer("assume", "Assume the proposal for now")}
      {offer("defer", "Decide later")}
      {field("defer", "Why it can wait")}
    </fieldset>
  );
}
