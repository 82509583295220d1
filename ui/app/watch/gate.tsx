import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import type { GateAction, InputAction } from "../../../engine/run/actions.ts";
import { withoutCommands } from "../../wording.ts";
import { Button } from "../parts/controls.tsx";
import { count, labelOfKey } from "../parts/words.ts";
import { changeDraft, feedbackOf, useAnswerDraft, writtenComments } from "./answer_draft.ts";
import { CommentList } from "./comments.tsx";
import type { FormProps } from "./question.tsx";

const SENT = { picked: undefined, text: "", comments: [] };

/** Choosing and confirming are two acts, and nothing is chosen beforehand, so a stray click decides nothing. */
export function Gate({ question, busy, keptAs, onAnswer, children }: FormProps<GateAction>): ReactNode {
  const { step, token, prompt, options, synthesized } = question;
  const draft = useAnswerDraft(keptAs);
  const { picked } = draft;
  // A new token is a new question, as when a document changed: the choice lapses, and typed text stays.
  const chosen = options.find(({ id }) => picked?.token === token && id === picked.id);
  const input = feedbackOf(draft);
  const comments = writtenComments(draft);
  const pick = (id: string, form: HTMLFormElement): void => {
    flushSync(() => changeDraft(keptAs, () => ({ picked: { id, token } })));
    form.querySelector("textarea")?.scrollIntoView({ block: "nearest" });
  };
  const submit = (): void =>
    onAnswer(
      { type: "decide", step, token, option: chosen!.id, ...(chosen!.input && { input }) },
      () => chosen!.input ? SENT : { picked: undefined },
    );
  return (
    <form className="stack" onSubmit={(event) => (event.preventDefault(), submit())}>
      {/* Not Markdown, which would drop the marks from a path or command that is being approved. */}
      <p className="asked">{synthesized ? withoutCommands(prompt) : prompt}</p>
      {children}
      <CommentList draftKey={keptAs} comments={comments} />
      {picked && !chosen && (
        <p className="hint" role="status">The question was asked again. Look at it, then choose anew.</p>
      )}
      <fieldset className="stack tight" aria-label="Options">
        {options.map(({ id, label, input }) => (
          <label key={id} className="choice">
            <input
              type="radio"
              name="option"
              checked={id === chosen?.id}
              onChange={({ target }) => pick(id, target.form!)}
            />
            <span>
              {label}
              {input && comments.length > 0 && <small>Sends your {count(comments.length, "comment")}</small>}
            </span>
          </label>
        ))}
      </fieldset>
      {(chosen ? chosen.input : draft.text) && (
        <Feedback
          keptAs={keptAs}
          field={chosen?.input ?? options.find(({ input }) => input)?.input ?? "text"}
        />
      )}
      {chosen && !chosen.input && input && (
        <p className="hint" role="status">What you wrote is not sent with this option. It is kept for you.</p>
      )}
      <Button type="submit" look="primary" disabled={busy || !chosen || (Boolean(chosen.input) && !input)}>
        Record decision
      </Button>
    </form>
  );
}

/** The text for an option that was chosen elsewhere without it. */
export function GateInput({ question, busy, keptAs, onAnswer, children }: FormProps<InputAction>): ReactNode {
  const { step, token, prompt, field } = question;
  const draft = useAnswerDraft(keptAs);
  const input = feedbackOf(draft);
  const submit = (): void => onAnswer({ type: "gate-input", step, token, input }, () => SENT);
  const goBack = (): void => onAnswer({ type: "gate-input", step, token, input: "", back: true }, () => ({}));
  return (
    <form className="stack" onSubmit={(event) => (event.preventDefault(), submit())}>
      <p className="asked">{prompt}</p>
      {children}
      <CommentList draftKey={keptAs} comments={writtenComments(draft)} />
      <Feedback keptAs={keptAs} field={field} />
      <Button type="submit" look="primary" disabled={busy || !input}>Record decision</Button>
      <Button disabled={busy} onClick={goBack}>Choose another option</Button>
    </form>
  );
}

function Feedback({ keptAs, field }: { keptAs: string; field: string }): ReactNode {
  const { text = "" } = useAnswerDraft(keptAs);
  return (
    <Words
      label={labelOfKey(field)}
      text={text}
      onChange={(text) => changeDraft(keptAs, () => ({ text }))}
    />
  );
}

export function Words(
  { label, text, onChange }: { label: string; text: string; onChange(text: string): void },
): ReactNode {
  return (
    <label className="stack tight">
      <span>{label}</span>
      <textarea rows={3} value={text} onChange={(event) => onChange(event.target.value)} />
    </label>
  );
}
