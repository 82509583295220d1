/**
 * Taking a person's answer straight from Claude Code's `AskUserQuestion`. The lead supplies only the served
 * question. Its options are put in here, and checked again on the way back, so the model words nothing.
 *
 * @module
 */
import type { AskAction } from "../../engine/run/actions.ts";
import { isValues, type Json, own, type Values } from "../../engine/base/json.ts";
import { type Choice, type FilledForm, formsOf, type QuestionForm, reportOf } from "../question_forms.ts";
import { nextFor, orExplain, runHere } from "./lead.ts";
import type { Hook, Response } from "./wire.ts";

const MAX_QUESTIONS = 4;
const MAX_OPTIONS = 4;
const HEADER_LENGTH = 12;

const MORE = "More options…";
/** The tool needs two options. These fill it up, and decide nothing. */
const FILLERS: Choice[] = [
  { label: "Not now", description: "Leave the run waiting" },
  { label: "Reply in chat", description: "Close this and write a message" },
];

export async function beforeAsking(hook: Hook): Promise<Response> {
  const { conversation, payload } = hook;
  const lead = conversation.lead();
  const driver = runHere(hook, lead?.slug);
  if (!lead || !driver || !isValues(payload.tool_input)) return undefined;
  const wanted = questionsIn(payload.tool_input).map(({ question }) => squeeze(String(question)));
  const isWanted = (form: QuestionForm): boolean =>
    wanted.some((text) => [form.prompt, textOf(form)].map(squeeze).includes(text));
  const ask = (await driver.questions()).find((ask) => formsOf(ask).some(isWanted));
  if (!ask) return undefined;
  const { answers = {} } = payload.tool_input;
  if (Object.keys(answers ?? {}).length) {
    return { deny: "Only the person answers. Ask again, without answers." };
  }

  const { step, token } = ask;
  const page = lead.turned?.token === token ? lead.turned.page : 0;
  conversation.note({ interrupted: undefined, asking: { call: payload.tool_use_id!, step, token, page } });
  return { rewrite: { questions: shown(ask, page).map(toQuestion) } };
}

export async function afterAsking(hook: Hook): Promise<Response> {
  const { conversation, payload } = hook;
  const { slug, asking } = conversation.lead() ?? {};
  if (!asking || asking.call !== payload.tool_use_id || !isValues(payload.tool_response)) return undefined;
  const response = payload.tool_response;
  conversation.note({ asking: undefined, turned: undefined });

  const driver = hook.driver(slug!);
  const context = await orExplain(async () => {
    const ask = (await driver.questions()).find(({ step, token }) =>
      step === asking.step && token === asking.token
    );
    if (!ask) {
      const next = await nextFor(hook, driver);
      return `That question was settled elsewhere, or its files changed, so this answer does not count. ${next}`;
    }
    const forms = shown(ask, asking.page);
    if (outline(questionsIn(response)) !== outline(forms.map(toQuestion))) {
      return "Maestro recorded nothing, since the person did not see the question as it was served.";
    }
    const filled = new Map(forms.map((form) => [form.id, filledIn(ask, form, response)]));
    const report = reportOf(ask, filled, "hook");
    if (report) {
      return await driver.send(report) ? `Maestro recorded the answer. ${await nextFor(hook, driver)}` : "";
    }
    if ([...filled.values()][0].choice?.label === MORE) {
      conversation.note({ turned: { token: ask.token, page: asking.page + 1 } });
      return "Ask the same question again: Maestro will show the other options.";
    }
    return "That decides nothing, and Maestro recorded nothing. Reply to anything that the person wrote, " +
      "and ask again only when they are ready.";
  });
  return context ? { context } : undefined;
}

/** The forms as the tool can show them. A gate with too many options turns pages. */
function shown(ask: AskAction, page: number): QuestionForm[] {
  const forms = formsOf(ask).filter((form, index, all) =>
    all.findIndex((other) => textOf(other) === textOf(form)) === index
  );
  return forms.slice(0, MAX_QUESTIONS).map((form) => {
    const { choices } = form;
    if (ask.action !== "ask_gate" || choices.length <= MAX_OPTIONS) {
      return {
        ...form,
        choices: [...choices, ...FILLERS].slice(0, Math.min(Math.max(choices.length, 2), MAX_OPTIONS)),
      };
    }
    const size = MAX_OPTIONS - 1;
    const start = page % Math.ceil(choices.length / size) * size;
    const here = choices.slice(start, start + size);
    const elsewhere = choices.filter((choice) => !here.includes(choice));
    const description = elsewhere.map(({ label }) => label).join(", ");
    return { ...form, choices: [...here, { label: MORE, description }] };
  });
}

function textOf({ prompt, details }: QuestionForm): string {
  return [prompt.trim(), ...details].join("\n");
}

function toQuestion(form: QuestionForm): Values {
  return {
    question: textOf(form),
    header: [...form.title].slice(0, HEADER_LENGTH).join(""),
    options: form.choices.map(({ label, description }) => ({ label, description })),
    multiSelect: false,
  };
}

function filledIn(ask: AskAction, form: QuestionForm, response: Values): FilledForm {
  const entryOf = (field: Json): Json | undefined => isValues(field) ? own(field, textOf(form)) : undefined;
  const answer = entryOf(response.answers);
  const annotation = entryOf(response.annotations);
  const { notes, unanswered } = isValues(annotation) ? annotation : {} as Values;
  // The dialog can close by itself while the person is away, and a question can be skipped.
  const absent = response.afkTimeoutMs !== undefined || unanswered || answer === "[No preference]";
  if (absent || typeof answer !== "string") return {};

  const all = [...formsOf(ask).find(({ id }) => id === form.id)!.choices, ...form.choices];
  const choice = all.find(({ label }) => label === answer);
  if (choice) {
    return ask.action === "ask_input" ? {} : { choice, text: typeof notes === "string" ? notes : undefined };
  }
  // In an interview, a question in return is the start of a talk.
  return ask.action !== "ask_input" && answer.trim().endsWith("?") ? {} : { text: answer };
}

function questionsIn({ questions }: Values): Values[] {
  return Array.isArray(questions) ? questions.filter(isValues) : [];
}

/** All that a person saw of some questions. */
function outline(questions: Values[]): string {
  return JSON.stringify(questions, ["question", "options", "label", "description", "preview"]);
}

function squeeze(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}
