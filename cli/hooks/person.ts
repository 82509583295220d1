/**
 * Hearing the person, so that the engine can tell an answer that a lead relays from one that it makes up.
 *
 * @module
 */
import { truncate } from "../../engine/base/text.ts";
import type { AfterQuestions } from "../harnesses/events.ts";
import type { Hook } from "./firing.ts";
import { NUDGE } from "./stop.ts";

/** They are evidence beside a decision, and no step reads them. */
const MAX_WORDS_SIZE = 1000;

/** Once the person has spoken, the lead is also free to stop until it takes up the run again. */
export function noticePerson({ conversation }: Hook, text: string): undefined {
  if (!NUDGE.test(text)) conversation.note({ interrupted: true, ...heard(text) });
}

/** What the person gives in the harness's question tool is speech too, however the lead worded the question. */
export function noticeAnswers({ conversation }: Hook, { questions }: AfterQuestions): void {
  const words = questions.flatMap(({ answer, notes }) =>
    answer === undefined ? [] : [answer, notes ?? []].flat()
  );
  if (words.length) conversation.note(heard(words.join("; ")));
}

function heard(text: string): { said: { at: number; text: string }; activeAt: number } {
  const at = Date.now();
  return { said: { at, text: truncate(text.trim(), MAX_WORDS_SIZE) }, activeAt: at };
}
