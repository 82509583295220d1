/**
 * Telling a second answer to a question from the first one sent again.
 *
 * @module
 */
import { own } from "../../base/json.ts";
import { refusal } from "../address.ts";
import type { Answered, Decided, InputGiven } from "../events.ts";
import { describeChannel } from "../history/channels.ts";
import type { Run } from "../run.ts";
import { answerOf } from "./interview_answers.ts";

/** @throws {MaestroError} If the event answers a question that is settled, and is not the answer that settled it. */
export function refuseLateAnswer(run: Run, event: Decided | InputGiven | Answered): void {
  const first = event.type === "interview" ? otherResponse(run, event) : otherDecision(run, event);
  if (first === undefined) return;
  throw refusal(
    run,
    `"${event.step}" was already answered${first}. That answer stands, and this one was not recorded`,
  );
}

function otherDecision(run: Run, event: Decided | InputGiven): string | undefined {
  const { pending_gate_input } = run.entry(event.step)!;
  const first:
    | { option: string; via: Decided["via"]; input?: string; input_via?: Decided["via"] }
    | undefined = pending_gate_input ?? run.state.gates.findLast(({ step }) => step === event.step);
  if (!first) return "";
  const via = event.type === "gate-input" ? first.input_via ?? first.via : first.via;
  const input = event.input?.trim() ? event.input : undefined;
  const same = via === event.via && (event.type === "gate-input" || first.option === event.option) &&
    (first.input === undefined || first.input === input);
  return same ? undefined : `: "${first.option}" (${describeChannel(via)})`;
}

function otherResponse(run: Run, { step, responses, via }: Answered): string | undefined {
  const { questions = [], answers, turns = [] } = run.entry(step)!.interview ?? {};
  const same = Object.entries(responses).every(([id, response]) => {
    const question = questions.find((one) => one.id === id);
    return question && turns.some((turn) => turn.section === id && turn.via === via) &&
      own(answers, id) === answerOf(run, question, response).answer;
  });
  return same ? undefined : turns.length ? ` (${describeChannel(turns.at(-1)!.via)})` : "";
}
