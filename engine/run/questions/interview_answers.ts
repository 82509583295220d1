/**
 * Recording what a person said in an interview, in any number of calls.
 *
 * @module
 */
import { isValues } from "../../base/json.ts";
import { refusal } from "../address.ts";
import type { Answered, InterviewResponse } from "../events.ts";
import { succeed } from "../flow/flow.ts";
import { openInterviewStep, openQuestion, unanswered } from "./interview.ts";
import { writeDecisions } from "./interview_artifact.ts";
import { hashFiles } from "../paths.ts";
import type { Run } from "../run.ts";
import { type AnswerSource, type InterviewProgress, type Question, timestamp } from "../state.ts";

const KINDS = "Give exactly one of accept, option, answer, assume and defer";

/** Records all of the responses or, if one is wrong, none. */
export function recordAnswers(run: Run, event: Answered): void {
  const place = openInterviewStep(run, event);
  const before = run.entry(place.path)!.interview!;
  const now = timestamp(run.world.now());
  const raised = (event.raise ?? []).filter((text) => text.trim());
  const progress: InterviewProgress = {
    questions: before.questions,
    answers: { ...before.answers },
    turns: [...before.turns],
    raised: [...before.raised, ...raised.map((text) => ({ text: text, raised_at: now }))],
  };
  if (!Object.keys(event.responses).length) throw refusal(run, "There is no response to record", KINDS);
  for (const [section, response] of Object.entries(event.responses)) {
    const question = openQuestion(run, place.path, section);
    const [current] = unanswered(before);
    if (event.single && question !== current) {
      throw refusal(run, `The current question is "${current.id}", not "${section}"`);
    }
    const { answer, source } = answerOf(run, question, response);
    const said = event.said === undefined ? {} : { said: event.said };
    const discussion = response.discussion?.trim() ? { discussion: response.discussion } : {};
    progress.answers[section] = answer;
    progress.turns.push({ section, source, confirmed_at: now, via: event.via, ...discussion, ...said });
  }

  const outputs = unanswered(progress).length ? undefined : writeDecisions(run, place, progress, now);
  const entry = run.edit(place.path);
  Object.assign(entry, { interview: progress, reported: entry.token, via: event.via });
  if (outputs) {
    entry.proof = hashFiles(run.world.files, entry.artifact!);
    succeed(run, place, outputs);
  } else entry.token = run.newToken();
}

/** @throws {MaestroError} If the response is not exactly one of the kinds, or does not fit the question. */
export function answerOf(
  run: Run,
  question: Question,
  response: InterviewResponse,
): { answer: string; source: AnswerSource } {
  const refuse = (reason: string, advice = "Ask the person again"): never => {
    throw refusal(run, `Cannot record question "${question.id}": ${reason}`, advice);
  };
  const { discussion, ...kinds } = isValues(response)
    ? response as InterviewResponse
    : refuse("it is not an object", KINDS);
  if (discussion !== undefined && typeof discussion !== "string") refuse('"discussion" must be text', KINDS);
  const given = Object.entries(kinds).filter(([, value]) => value !== undefined && value !== false);
  if (given.length !== 1) refuse(`it has ${given.length} kinds of response`, KINDS);
  const [[kind, value]] = given;
  if ((kind === "accept" || kind === "assume") && value === true) {
    if (!question.proposal.trim()) refuse(`there is no proposal to ${kind}`);
    return { answer: question.proposal, source: kind === "accept" ? "accepted-proposal" : "assumption" };
  }
  if (kind === "option" && typeof value === "number") {
    const { label } = question.alternatives[value - 1] ??
      refuse(`it has no alternative ${value}`, "They count from 1");
    return { answer: label, source: "chosen-alternative" };
  }
  if ((kind === "answer" || kind === "defer") && typeof value === "string") {
    if (!value.trim()) refuse(`the ${kind === "answer" ? "answer" : "reason to defer"} is blank`);
    return { answer: value.trim(), source: kind === "answer" ? "user-answer" : "deferred" };
  }
  return refuse(`"${kind}": ${JSON.stringify(value)} is not a response`, KINDS);
}
