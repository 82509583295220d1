// The input and result of Gemini's question tool.
import { tryParseJson, type Values } from "../../../engine/base/json.ts";
import type { AfterQuestions, BeforeQuestions, DialogQuestion } from "../events.ts";
import { fields, objects, text } from "../shared/payload.ts";

export const QUESTION_TOOL = "ask_user";
/** Its events name no call, and it shows one dialog at a time. */
const CALL = "dialog";
const HEADER_LENGTH = 16;

export function beforeQuestions({ questions }: Values): BeforeQuestions {
  return {
    type: "before-questions",
    call: CALL,
    questions: objects(questions).map(({ question }) => String(question)),
  };
}

export function toolInputOf(questions: DialogQuestion[]): Values {
  return {
    questions: questions.map(({ title, text, options }) => (
      { question: text, header: [...title].slice(0, HEADER_LENGTH).join(""), type: "choice", options }
    )),
  };
}

export function afterQuestions(input: Values, output: string): AfterQuestions {
  // A note follows the JSON when a hook has changed the input.
  const answers = fields(fields(tryParseJson(output.split("\n")[0])).answers);
  const questions = objects(input.questions).map(({ question, options }, index) => ({
    text: String(question),
    options: objects(options).map(({ label, description }) => (
      { label: String(label), description: String(description) }
    )),
    answer: text(answers[index]),
  }));
  return { type: "after-questions", call: CALL, questions };
}
