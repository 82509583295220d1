/**
 * Gates and interviews as lists of choices, for a harness's question tool and for MCP elicitation.
 *
 * @module
 */
import type { AskAction, AskedQuestion } from "../engine/run/actions.ts";
import type { InterviewResponse, Report } from "../engine/run/events.ts";
import type { Via } from "../engine/run/state.ts";

export interface Choice {
  label: string;
  description: string;
  /** What it decides: a gate's option, or a response in an interview. */
  option?: string;
  response?: InterviewResponse;
  /** The name of the text that it collects. */
  input?: string;
}

export interface QuestionForm {
  /** The interview question's id, or else the step. */
  id: string;
  title: string;
  /** The question as it was served. */
  prompt: string;
  /** What the person should know besides, a line each. */
  details: string[];
  /** Their labels differ, so that a label names one choice. */
  choices: Choice[];
}

/** What a person did with one form. */
export interface FilledForm {
  choice?: Choice;
  text?: string;
}

/** The one choice beside typing the text that an option takes. */
const GO_BACK: Choice = { label: "Go back", description: "Choose another option" };

export function questionForms(ask: AskAction): QuestionForm[] {
  if (ask.action === "ask_interview") return [interviewForm(ask)];
  if (ask.action === "ask_interview_batch") return ask.questions.map(interviewForm);
  const form = { id: ask.step, title: ask.step.split("/").at(-1)!, prompt: ask.prompt };
  if (ask.action === "ask_input") return [{ ...form, details: [], choices: [GO_BACK] }];
  const choices = ask.options.map(({ id, label, input }) => (
    { label, description: input ? `Then give your ${input.replaceAll("_", " ")}` : "", option: id, input }
  ));
  const details = ask.show?.length ? [`This decision covers ${listed(ask.show)}`] : [];
  return [{ ...form, details, choices: distinct(choices) }];
}

/** The report of what was filled in, by form id; nothing when that decides nothing. */
export function reportFromForms(
  ask: AskAction,
  filled: Map<string, FilledForm>,
  via: Via,
): Report | undefined {
  const address = { step: ask.step, token: ask.token, via };
  if (ask.action === "ask_gate" || ask.action === "ask_input") {
    const { choice, text } = filled.get(ask.step) ?? {};
    const input = text?.trim() || undefined;
    if (choice === GO_BACK) return { type: "gate-input", ...address, input: "", back: true };
    if (ask.action === "ask_input") return input ? { type: "gate-input", ...address, input } : undefined;
    return choice?.option ? { type: "decide", ...address, option: choice.option, input } : undefined;
  }
  const responses = [...filled].flatMap(([id, { choice, text = "" }]): [string, InterviewResponse][] => {
    const words = text.trim();
    if (!choice) return words ? [[id, { answer: words }]] : [];
    if (!choice.response) return [];
    const added = choice.response.defer ? { defer: words } : { discussion: words };
    return [[id, { ...choice.response, ...(words && added) }]];
  });
  return responses.length
    ? { type: "interview", ...address, responses: Object.fromEntries(responses) }
    : undefined;
}

/** In a conversation, words that end in a question mark ask the lead something. A shell's `$?` does not. */
export function asksBack({ text = "" }: FilledForm): boolean {
  return /(?<!\$)[?？؟]$/.test(text.trim());
}

/** What a lead is told when that kept an answer from being recorded. */
export const ASKED_BACK = "Their words end in a question mark, so they count as a question to you. " +
  "If they were meant as the answer, the person gives them again without it.";

function interviewForm(question: AskedQuestion): QuestionForm {
  const { section, title, prompt, why, proposal, must_resolve, alternatives } = question;
  const ifProposed = (choice: Choice): Choice[] => proposal.trim() ? [choice] : [];
  return {
    id: section,
    title,
    prompt,
    details: [why, must_resolve.length ? `To settle: ${must_resolve.join("; ")}` : ""].filter(Boolean),
    choices: distinct([
      ...ifProposed({ label: "Accept the proposal", description: proposal, response: { accept: true } }),
      ...alternatives.map(({ label, tradeoff }, index) => (
        { label, description: tradeoff, response: { option: index + 1 } }
      )),
      { label: "Leave it open", description: "Go on without an answer", response: { defer: "Left open" } },
      ...ifProposed({
        label: "Assume the proposal",
        description: "Go on with it, marked as an assumption",
        response: { assume: true },
      }),
    ]),
  };
}

function distinct(choices: Choice[]): Choice[] {
  return choices.map((choice, index) => {
    const shared = choices.some((other) => other !== choice && other.label === choice.label);
    return shared ? { ...choice, label: `${choice.label} (${choice.option ?? index + 1})` } : choice;
  });
}

const MAX_FILES_LISTED = 10;

function listed(paths: string[]): string {
  const more = paths.length - MAX_FILES_LISTED;
  return paths.slice(0, MAX_FILES_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
