import type { ReactNode } from "react";
import type { GateAction, InputAction } from "../../../engine/run/actions.ts";
import { Button } from "../parts/controls.tsx";
import { useKept } from "../parts/kept.ts";
import { titleOf } from "../parts/words.ts";
import type { Answer } from "../../protocol.ts";

interface Props<T> {
  question: T;
  busy: boolean;
  keptAs?: string;
  onAnswer(answer: Answer): void;
  /** What the decision covers. */
  children?: ReactNode;
}

/** Choosing and confirming are two acts, and nothing is chosen beforehand, so a stray click decides nothing. */
export function Gate(
  { question: { step, token, prompt, options }, busy, keptAs, onAnswer, children }: Props<GateAction>,
): ReactNode {
  const [picked, setPicked] = useKept<{ id: string; token: string } | undefined>(
    keptAs && `${keptAs} choice`,
    undefined,
  );
  const [input, setInput] = useKept(keptAs, "");
  // A new token is a new question, as when a document changed: the choice lapses, and typed text stays.
  const choice = picked?.token === token ? picked.id : undefined;
  const chosen = options.find(({ id }) => id === choice);
  const submit = (): void =>
    onAnswer({ type: "decide", step, token, option: choice!, ...(chosen!.input && { input }) });
  return (
    <form className="stack" onSubmit={(event) => (event.preventDefault(), submit())}>
      {/* Not Markdown, which would drop the marks from a path or command that is being approved. */}
      <p className="asked">{prompt}</p>
      {children}
      {picked && !choice && (
        <p className="hint" role="status">The question was asked again. Look at it, then choose anew.</p>
      )}
      <fieldset className="stack tight" aria-label="Options">
        {options.map(({ id, label }) => (
          <label key={id} className="choice">
            <input
              type="radio"
              name="option"
              checked={id === choice}
              onChange={() => setPicked({ id, token })}
            />
            <span>{label}</span>
          </label>
        ))}
      </fieldset>
      {chosen?.input && <Words label={titleOf(chosen.input)} text={input} onChange={setInput} />}
      <Button
        type="submit"
        look="primary"
        disabled={busy || !chosen || (Boolean(chosen.input) && !input.trim())}
      >
        Record decision
      </Button>
    </form>
  );
}

/** The text for an option that was chosen elsewhere without it. */
export function GateInput(
  { question: { step, token, prompt, field }, busy, keptAs, onAnswer, children }: Props<InputAction>,
): ReactNode {
  const [input, setInput] = useKept(keptAs, "");
  return (
    <form
      className="stack"
      onSubmit={(event) => (event.preventDefault(), onAnswer({ type: "gate-input", step, token, input }))}
    >
      <p className="asked">{prompt}</p>
      {children}
      <Words label={titleOf(field)} text={input} onChange={setInput} />
      <Button type="submit" look="primary" disabled={busy || !input.trim()}>Record decision</Button>
    </form>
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
