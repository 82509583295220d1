/**
 * Taking a gate's answer from chat, in a harness whose question tool hooks cannot follow. The lead writes the question
 * out, so a reply counts only if the lead's last message held all of it, as it was served.
 *
 * @module
 */
import { escapeRegExp } from "../../engine/base/text.ts";
import type { HookResponse } from "../harnesses/events.ts";
import {
  ASKED_BACK,
  asksBack,
  type FilledForm,
  type QuestionForm,
  questionForms,
  reportFromForms,
} from "../question_forms.ts";
import type { Hook } from "./firing.ts";
import { nextFor, orExplain, runHere } from "./lead.ts";

/** Stands for the tool call that put a question. */
const CHAT = "chat";

const NOT_AN_OPTION =
  "Maestro recorded nothing, and you cannot relay this answer. If they meant to choose, write " +
  'the question out again, and say to reply with a number alone, or with "2: text" for an option that takes text.';

/** Notes the gate that the lead ends its turn with. With two, a number could mean either. */
export async function noticeQuestion(hook: Hook, message: string): Promise<void> {
  const { conversation } = hook;
  const open = await runHere(hook, conversation.lead()?.slug)?.questions() ?? [];
  const [gate, another] = open.filter((ask) =>
    ask.action === "ask_gate" && isWrittenOut(questionForms(ask)[0], ask.show ?? [], message)
  );
  conversation.note({
    asking: gate && !another ? { call: CHAT, step: gate.step, token: gate.token, page: 0 } : undefined,
  });
}

/** Records a reply that is one option and no more. Any other is for the lead to understand. */
export async function answerFromChat(hook: Hook, reply: string): Promise<HookResponse> {
  const { conversation } = hook;
  const { slug, asking } = conversation.lead()!;
  if (asking?.call !== CHAT) return undefined;
  conversation.note({ asking: undefined });
  const driver = hook.driver(slug);
  const context = await orExplain(async () => {
    const ask = (await driver.questions()).find(({ step, token }) =>
      step === asking.step && token === asking.token
    );
    // The reply may be about something else, so nothing is served.
    if (!ask) {
      return `That question was settled elsewhere, or its files changed. "maestro next" gives what is due.`;
    }
    const [form] = questionForms(ask);
    const filled = choiceIn(reply, form);
    if (asksBack(filled)) return `Maestro recorded nothing. ${ASKED_BACK}`;
    const report = reportFromForms(ask, new Map([[form.id, filled]]), "hook");
    if (!report) return "confirm" in ask ? NOT_AN_OPTION : undefined;
    if (!await driver.send(report)) return undefined;
    conversation.note({ interrupted: undefined });
    return `Maestro recorded the answer. ${await nextFor(hook, driver)}`;
  });
  return context ? { context } : undefined;
}

/** A lead may dress the text in Markdown, but may add no word to an option. */
function isWrittenOut({ prompt, choices }: QuestionForm, files: string[], message: string): boolean {
  const lines = message.split("\n").map(wordsOf).filter(Boolean);
  const list = choices.map(({ label }, index) => wordsOf(`${index + 1} ${label}`));
  return `\n${lines.join("\n")}\n`.includes(`\n${list.join("\n")}\n`) &&
    [prompt, ...files].every((text) => lines.join(" ").includes(wordsOf(text)));
}

function wordsOf(text: string): string {
  return text.normalize().match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? "";
}

/** An option's number or label. One that takes text has it after a colon. */
function choiceIn(reply: string, { choices }: QuestionForm): FilledForm {
  const typed = reply.normalize().trim();
  const [first, ...others] = choices.flatMap((choice, index) => {
    const name = `${index + 1}|${escapeRegExp(choice.label.normalize())}`;
    const found = new RegExp(`^(?:${name})${choice.input ? "\\s*:(.+)" : "\\.?"}$`, "is").exec(typed);
    return found ? { choice, text: found[1] } : [];
  });
  return first && !others.length ? first : {};
}
