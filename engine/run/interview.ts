/**
 * Interviews: questions that are frozen on entry, answered in any number of calls, and merged into an artifact.
 *
 * @module
 */
import { MaestroError } from "../workflow/errors.ts";
import { isValues, own, tryParseJson, type Values } from "../workflow/json.ts";
import type { InterviewNode } from "../workflow/plan.ts";
import { didYouMean } from "../workflow/suggest.ts";
import { type Lookup, renderText, renderValue } from "../workflow/template.ts";
import type { AskedQuestion, InterviewAction, InterviewBatchAction } from "./actions.ts";
import { openStep, refusal } from "./address.ts";
import type { Answered, InterviewResponse } from "./events.ts";
import { succeed } from "./flow.ts";
import { readQueue } from "./interview_queue.ts";
import { lookupAt } from "./lookup.ts";
import { hashFiles } from "./paths.ts";
import { strictly } from "./prepare.ts";
import { redact } from "./redact.ts";
import type { Run } from "./run.ts";
import { locate, type Place } from "./scope.ts";
import { type AnswerSource, type InterviewProgress, type Question, timestamp } from "./state.ts";

type Interview = Place<InterviewNode>;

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
  const asked = unanswered(interview!).slice(0, batch_size).map((
    { id, question, ...rest },
  ): AskedQuestion => (
    { section: id, ...rest, prompt: question }
  ));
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
    raised: [...before.raised, ...raised.map((text) => ({ text: redact(run, text), raised_at: now }))],
  };
  if (!Object.keys(event.responses).length) throw refusal(run, "There is no response to record", KINDS);
  for (const [section, response] of Object.entries(event.responses)) {
    const question = openQuestion(run, place.path, section);
    const [current] = unanswered(before);
    if (event.single && question !== current) {
      throw refusal(run, `The current question is "${current.id}", not "${section}"`);
    }
    const { answer, source } = interpret(run, question, response);
    const discussion = response.discussion?.trim() ? { discussion: redact(run, response.discussion) } : {};
    progress.answers[section] = redact(run, answer);
    progress.turns.push({ section, source, confirmed_at: now, via: event.via, ...discussion });
  }

  const outputs = unanswered(progress).length ? undefined : writeDecisions(run, place, progress, now);
  const entry = run.edit(place.path);
  Object.assign(entry, { interview: progress, reported: entry.token, via: event.via });
  if (outputs) {
    entry.proof = hashFiles(run.world.files, entry.artifact!);
    succeed(run, place, outputs);
  } else entry.token = run.newToken();
}

const KINDS = "Give exactly one of accept, option, answer, assume and defer";

function interpret(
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

function readDecisions(run: Run, path: string): { rounds: Values[]; decisions: Values[] } {
  const text = run.world.files.read(path);
  if (!text?.trim()) return { rounds: [], decisions: [] };
  const stored = tryParseJson(text);
  if (isValues(stored) && Array.isArray(stored.decisions) && Number(stored.schema_version) <= 2) {
    return {
      rounds: [stored.rounds ?? []].flat().filter(isValues),
      decisions: stored.decisions.filter(isValues),
    };
  }
  throw new MaestroError(
    "transition",
    `${path} is not a file of interview decisions`,
    "Repair it, or move it away",
  );
}

/** Merges this round into the artifact, and gives the step's outputs. */
function writeDecisions(run: Run, place: Interview, progress: InterviewProgress, now: string): Values {
  const [path] = run.entry(place.path)!.artifact!;
  const stored = readDecisions(run, path);
  const decisions = new Map(stored.decisions.map((decision) => [decision.id, decision]));
  for (const question of progress.questions) {
    const { section: _, ...turn } = progress.turns.find(({ section }) => section === question.id)!;
    decisions.set(question.id, { ...question, answer: progress.answers[question.id], ...turn });
  }
  const ids = progress.questions.map(({ id }) => id);
  for (const { text, raised_at } of progress.raised) {
    // A call that died after writing the artifact is repeated, and must not raise its points twice.
    if ([...decisions.values()].some(({ source, answer }) => source === "user-raised" && answer === text)) {
      continue;
    }
    let number = 1;
    while (decisions.has(`raised-${number}`)) number++;
    const id = `raised-${number}`;
    decisions.set(id, {
      id,
      title: "Raised in the interview",
      answer: text,
      source: "user-raised",
      confirmed_at: raised_at,
    });
    ids.push(id);
  }
  const artifact = {
    schema_version: 2,
    slug: run.state.slug,
    step: place.path,
    context: renderValue(place.node.context ?? null, lookupAt(run, place)),
    updated_at: now,
    rounds: [...stored.rounds, { confirmed_at: now, question_ids: ids }],
    decisions: [...decisions.values()],
  };
  run.world.files.write(path, `${JSON.stringify(artifact, null, 2)}\n`);

  const count = (source: AnswerSource): number =>
    progress.turns.filter((turn) => turn.source === source).length;
  const counts = {
    confirmed_count: progress.turns.length,
    assumption_count: count("assumption"),
    deferred_count: count("deferred"),
    raised_count: progress.raised.length,
  };
  const summary = `${counts.confirmed_count} answered, of which ${counts.assumption_count} assumed and ` +
    `${counts.deferred_count} deferred; ${counts.raised_count} raised`;
  return { context_path: path, ...counts, summary };
}
