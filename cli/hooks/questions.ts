/**
 * Taking a person's answer straight from the harness's question tool. The lead supplies only the served
 * question. Its options are put in here, and checked again on the way back, so the model words nothing.
 *
 * @module
 */
import type { AskAction } from "../../engine/run/actions.ts";
import {
  ASKED_BACK,
  asksBack,
  type Choice,
  type FilledForm,
  type QuestionForm,
  questionForms,
  reportFromForms,
} from "../question_forms.ts";
import { nextFor, orExplain, runHere } from "./lead.ts";
import type { AfterQuestions, BeforeQuestions, DialogQuestion, HookResponse } from "../harnesses/events.ts";
import { noticeAnswers } from "./person.ts";
import type { Hook } from "./firing.ts";

const MORE = "More options…";
/** The question tool needs at least two options. These pad a shorter list, and decide nothing. */
const FILLERS: Choice[] = [
  { label: "Not now", description: "Leave the run waiting" },
  { label: "Reply in chat", description: "Close this and write a message" },
];

export async function beforeAsking(
  hook: Hook,
  { call, questions, prefilled }: BeforeQuestions,
): Promise<HookResponse> {
  const { conversation } = hook;
  const lead = conversation.lead();
  const driver = runHere(hook, lead?.slug);
  if (!lead || !driver) return undefined;
  const wanted = questions.map(squeeze);
  const isWanted = (form: QuestionForm): boolean =>
    wanted.some((text) => [form.prompt, textOf(form)].map(squeeze).includes(text));
  const ask = (await driver.questions()).find((ask) => questionForms(ask).some(isWanted));
  // Where calls have no names of their own, a cancelled one must not be taken for this.
  if (!ask) return lead.asking?.call === call ? void conversation.note({ asking: undefined }) : undefined;
  if (prefilled) return { deny: "Only the person answers. Ask again, without answers." };

  const { step, token } = ask;
  const page = lead.turned?.token === token ? lead.turned.page : 0;
  conversation.note({ interrupted: undefined, asking: { call, step, token, page } });
  return { ask: shown(hook, ask, page).map(toQuestion) };
}

export async function afterAsking(hook: Hook, event: AfterQuestions): Promise<HookResponse> {
  const { call, questions } = event;
  const { conversation } = hook;
  const { slug, asking } = conversation.lead() ?? {};
  if (!asking || asking.call !== call) return void noticeAnswers(hook, event);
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
    const forms = shown(hook, ask, asking.page);
    if (outline(questions) !== outline(forms.map(toQuestion))) {
      return "Maestro recorded nothing, since the person did not see the question as it was served.";
    }
    const filled = new Map(forms.map((form, index) => [form.id, filledIn(ask, form, questions[index])]));
    const answers = new Map([...filled].filter(([, form]) => !asksBack(form)));
    const report = reportFromForms(ask, answers, "hook");
    if (report) {
      return await driver.send(report) ? `Maestro recorded the answer. ${await nextFor(hook, driver)}` : "";
    }
    if ([...filled.values()][0].choice?.label === MORE) {
      conversation.note({ turned: { token: ask.token, page: asking.page + 1 }, calledFor: undefined });
      hook.served.push(ask);
      return "Ask the same question again: Maestro will show the other options.";
    }
    // Words of their own may be an answer, which the lead can relay. A filler is none.
    if ([...filled.values()].some((form) => form.text && !asksBack(form))) noticeAnswers(hook, event);
    // Where a hook asked it, the lead has not seen the question.
    const asked = hook.adapter.callsForLead ? `The question was ${JSON.stringify(forms[0].prompt)}. ` : "";
    return asked +
      "That decides nothing, and Maestro recorded nothing. Reply to anything that the person wrote, " +
      "and ask again only when they are ready." + (answers.size < filled.size ? ` ${ASKED_BACK}` : "");
  });
  return context ? { context } : undefined;
}

/** The forms as the tool can show them. A gate with too many options turns pages. */
function shown({ adapter }: Hook, ask: AskAction, page: number): QuestionForm[] {
  const { questions: maxQuestions, options: maxOptions } = adapter.dialog!;
  const forms = questionForms(ask).filter((form, index, all) =>
    all.findIndex((other) => textOf(other) === textOf(form)) === index
  );
  return forms.slice(0, maxQuestions).map((form) => {
    const { choices } = form;
    if (ask.action !== "ask_gate" || choices.length <= maxOptions) {
      return {
        ...form,
        choices: [...choices, ...FILLERS].slice(0, Math.min(Math.max(choices.length, 2), maxOptions)),
      };
    }
    const size = maxOptions - 1;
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

function toQuestion(form: QuestionForm): DialogQuestion {
  const options = form.choices.map(({ label, description }) => ({ label, description }));
  return { title: form.title, text: textOf(form), options };
}

function filledIn(
  ask: AskAction,
  form: QuestionForm,
  { answer, notes }: { answer?: string; notes?: string },
): FilledForm {
  if (answer === undefined) return {};
  const all = [...questionForms(ask).find(({ id }) => id === form.id)!.choices, ...form.choices];
  const choice = all.find(({ label }) => label === answer);
  if (!choice) return { text: answer };
  // A note on a filler is not the text that was asked for.
  return ask.action === "ask_input" ? { choice } : { choice, text: notes };
}

/** All that a person saw of some questions. */
function outline(questions: Omit<DialogQuestion, "title">[]): string {
  return JSON.stringify(questions, ["text", "options", "label", "description"]);
}

function squeeze(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}
