/**
 * Interviews: the questions that are frozen on entry, and which of them are asked next.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import { own } from "../../base/json.ts";
import type { InterviewNode } from "../../workflow/plan.ts";
import { didYouMean } from "../../base/suggest.ts";
import { type Lookup, renderText, renderValue } from "../../workflow/templates/template.ts";
import type { AskedQuestion, InterviewAction, InterviewBatchAction } from "../actions.ts";
import { openStep, refusal } from "../address.ts";
import { readDecisions } from "./interview_artifact.ts";
import { readQueue } from "./interview_queue.ts";
import { lookupAt } from "../lookup.ts";
import { strictly } from "../flow/prepare.ts";
import type { Run } from "../run.ts";
import { locate, type Place } from "../scope.ts";
import type { InterviewProgress, Question } from "../state.ts";

export type Interview = Place<InterviewNode>;

/** @throws {MaestroError} If the queue is missing, invalid or empty. */
export function openInterview(run: Run, { node, path }: Interview, lookup: Lookup): InterviewProgress {
  const { decisions } = readDecisions(run, run.entry(path)!.artifact![0]);
  const fresh = { answers: {}, turns: [], raised: [] };
  if (node.sections) {
    const questions = node.sections.map(({ id, title, proposal = "", prompt }): Question => {
      const heading = renderText(title, lookup);
      const question = prompt ? renderText(prompt, lookup) : `What should "${heading}" say?`;
      const details = { why: "", must_resolve: [], alternatives: [] };
      return {
        id,
        title: heading,
        question,
        kind: "decision",
        proposal: renderText(proposal, lookup),
        ...details,
      };
    });
    return { questions, ...fresh };
  }
  const file = renderText(node.questions_artifact!, strictly(lookup, "questions_artifact"));
  const text = run.world.files.read(file);
  const { questions, errors } = text === undefined
    ? { questions: [], errors: ["it does not exist"] }
    : readQueue(text, new Set(decisions.map(({ id }) => String(id))));
  if (!errors.length && questions.length) return { questions, ...fresh };
  throw new MaestroError(
    "transition",
    `cannot ask the questions in ${file}: ${errors.join("; ") || "there are none"}`,
  );
}

export function unanswered({ questions, answers }: InterviewProgress): Question[] {
  return questions.filter(({ id }) => own(answers, id) === undefined);
}

export function interviewAction(run: Run, step: string): InterviewAction | InterviewBatchAction {
  const place = locate(run, step) as Interview;
  const { token, skill = null, interview } = run.entry(step)!;
  const { batch_size = 1, presentation = "chat", context = null } = place.node;
  const asked = unanswered(interview!).slice(0, batch_size).map(asAsked);
  const shared = {
    step,
    token: token!,
    skill,
    presentation,
    context: renderValue(context, lookupAt(run, place)),
    confirmed: interview!.answers,
    progress: { confirmed: interview!.turns.length, total: interview!.questions.length },
  };
  return batch_size > 1
    ? { action: "ask_interview_batch", ...shared, questions: asked }
    : { action: "ask_interview", ...shared, ...asked[0] };
}

/** @throws {MaestroError} Unless the step is an interview that is open. */
export function openInterviewStep(run: Run, address: { step: string; token?: string }): Interview {
  const place = openStep(run, address);
  if (place.node.type === "interview" && !run.entry(place.path)!.pending_ask) return place as Interview;
  throw refusal(run, `Step "${place.path}" is not an open interview`);
}

/** @throws {MaestroError} Unless the question is one of those still to be answered. */
export function openQuestion(run: Run, step: string, id: string): Question {
  const progress = run.entry(step)!.interview!;
  const open = unanswered(progress);
  const question = open.find((candidate) => candidate.id === id);
  if (question) return question;
  if (own(progress.answers, id) !== undefined) throw refusal(run, `Question "${id}" is already answered`);
  throw refusal(run, `"${step}" has no question "${id}"${didYouMean(id, open.map((other) => other.id))}`);
}

function asAsked({ id, question, ...rest }: Question): AskedQuestion {
  return { section: id, ...rest, prompt: question };
}
