/**
 * Putting a gate or an interview to the person at this terminal.
 *
 * @module
 */
import { isCancel, log, select, text } from "@clack/prompts";
import type { AskAction, AskedQuestion, GateAction } from "../../engine/run/actions.ts";
import type { InterviewResponse, Report } from "../../engine/run/events.ts";
import { printable } from "../../engine/base/printable.ts";

/** First in every list, so that a stray Enter decides nothing. */
const LATER = { value: "", label: "Decide later" };

/** Gives the answer; nothing if the person cancels or puts it off, or if `signal` withdraws the question. */
export async function askAtTerminal(question: AskAction, signal?: AbortSignal): Promise<Report | undefined> {
  const address = { step: question.step, token: question.token, via: "tty" } as const;
  if (question.action === "ask_gate") {
    const decision = await askGate(question, signal);
    return decision && { type: "decide", ...address, ...decision };
  }
  if (question.action === "ask_input") {
    const ways = [{ value: "type", label: "Type it" }, { value: "back", label: "Choose another option" }];
    const way = await choose(question.prompt, ways, signal);
    if (way === "back") return { type: "gate-input", ...address, input: "", back: true };
    const input = way && await askText(`Your ${question.field}`, signal);
    return input === undefined ? undefined : { type: "gate-input", ...address, input };
  }
  // One question at a time, so that each answer is stored before the next is asked.
  const asked = question.action === "ask_interview" ? question : question.questions[0];
  const { confirmed, total } = question.progress;
  const response = await askQuestion(asked, `${confirmed + 1} of ${total}`, signal);
  return response && { type: "interview", ...address, responses: { [asked.section]: response } };
}

async function askGate(
  { step, prompt, options, show = [] }: GateAction,
  signal?: AbortSignal,
): Promise<{ option: string; input?: string } | undefined> {
  const covered = show.length ? ["", "This decision covers:", ...show.map((path) => `  ${path}`)] : [];
  log.message(printable([prompt, ...covered].join("\n")));
  const id = await choose(step, options.map(({ id, label }) => ({ value: id, label })), signal);
  const chosen = options.find((option) => option.id === id);
  if (!chosen?.input) return chosen && { option: chosen.id };
  const input = await askText(`Your ${chosen.input}`, signal);
  return input === undefined ? undefined : { option: chosen.id, input };
}

async function askQuestion(
  { title, prompt, why, proposal, must_resolve, alternatives }: AskedQuestion,
  position: string,
  signal?: AbortSignal,
): Promise<InterviewResponse | undefined> {
  const proposed = proposal.trim() !== "";
  const lines = [
    `${title} (${position})`,
    why,
    ...must_resolve.map((fact) => `- ${fact}`),
    proposed ? `Proposal: ${proposal}` : "",
  ];
  log.message(printable(lines.filter(Boolean).join("\n")));
  const kind = await choose(prompt, [
    ...(proposed ? [{ value: "accept", label: "Accept the proposal" }] : []),
    ...alternatives.map(({ label, tradeoff }, index) => ({
      value: `${index + 1}`,
      label: `${label} (${tradeoff})`,
    })),
    { value: "answer", label: "Answer in my own words" },
    ...(proposed ? [{ value: "assume", label: "Go on with the proposal, as an assumption" }] : []),
    { value: "defer", label: "Leave it open and go on" },
  ], signal);
  if (!kind) return undefined;
  if (kind === "accept" || kind === "assume") return { [kind]: true };
  if (kind !== "answer" && kind !== "defer") return { option: Number(kind) };
  const words = await askText(kind === "answer" ? "Your answer" : "Why is it left open?", signal);
  return words === undefined ? undefined : { [kind]: words };
}

async function choose(
  message: string,
  choices: { value: string; label: string }[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  const options = [LATER, ...choices.map(({ value, label }) => ({ value, label: printable(label) }))];
  const value = await select({ message: printable(message), options, signal });
  return isCancel(value) || !value ? undefined : value;
}

async function askText(message: string, signal?: AbortSignal): Promise<string | undefined> {
  const validate = (typed = ""): string | undefined =>
    typed.trim() ? undefined : "Type something, or press Esc";
  const value = await text({ message: printable(message), validate, signal });
  return isCancel(value) ? undefined : value;
}
