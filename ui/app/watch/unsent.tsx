import { type ReactNode, useEffect } from "react";
import { own } from "../../../engine/base/json.ts";
import { holdingGate } from "../../../engine/run/questions/gates.ts";
import type { Run } from "../../../engine/run/run.ts";
import { awaitsPerson } from "../../../engine/run/state.ts";
import { Button, Verbatim } from "../parts/controls.tsx";
import { keep, useKeptUnder } from "../parts/kept.ts";
import { type AnswerDraft, changeDraft, draftsOf, feedbackOf } from "./answer_draft.ts";
import { nameOfStep } from "./facts.tsx";

/** What was typed for questions that no longer take it, as when another tab answered first. */
export function Unsent({ run }: { run: Run }): ReactNode {
  const start = draftsOf(run.state);
  return useKeptUnder<AnswerDraft>(start).map(([step, draft]) => (
    <Leftover key={step} run={run} step={step} draft={draft} draftKey={start + step} />
  ));
}

function Leftover(
  { run, step, draft, draftKey }: { run: Run; step: string; draft: AnswerDraft; draftKey: string },
): ReactNode {
  const entry = run.entry(step);
  const isOpen = Boolean(holdingGate(run)) || (run.cursors.has(step) && awaitsPerson(entry!));
  const answers = entry?.interview?.answers;
  const responses = Object.entries(draft.responses ?? {});
  const stillAsked = responses.filter(([section]) => isOpen && own(answers, section) === undefined);
  const recorded = run.state.gates.findLast((decision) => decision.step === step)?.input;
  const feedback = feedbackOf(draft);
  const text = [
    !isOpen && feedback !== recorded && feedback,
    ...responses.filter((one) => !stillAsked.includes(one)).flatMap(([section, { answer, defer }]) =>
      [answer, defer].map((typed) => typed?.trim()).filter((typed) => typed !== own(answers, section))
    ),
  ].filter(Boolean).join("\n\n");
  const discard = (): void =>
    isOpen
      ? changeDraft(draftKey, () => ({ responses: Object.fromEntries(stillAsked) }))
      : keep(draftKey, undefined);

  useEffect(() => {
    // The tab that answered has removed its own version of the draft, so this one is stored again.
    if (text) keep(draftKey, draft);
    else if (!isOpen) discard();
  }, [text, isOpen]);
  return text && (
    <section className="unsent stack tight" data-tone="amber" aria-label="Not sent">
      <div className="row">
        <h3 className="grow">Not sent</h3>
        <Button look="quiet" onClick={discard}>Discard</Button>
      </div>
      <p>
        You wrote this for <strong>{nameOfStep(run, step)}</strong>, which went on without it.
        {feedback && " It comes back if the question does."}
      </p>
      <Verbatim label="What you wrote" text={text} />
    </section>
  );
}
