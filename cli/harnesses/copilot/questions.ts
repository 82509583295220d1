// The input and result of Copilot's question tool, which is a form. Only one of a single field can be read back.
import type { Values } from "../../../engine/base/json.ts";
import type { AfterQuestions, BeforeQuestions, DialogQuestion } from "../events.ts";
import { fields, objects, text } from "../shared/payload.ts";

export const QUESTION_TOOL = "AskUserQuestion";
/** Its events name no call, and it shows one form at a time. */
const CALL = "form";
const SEPARATOR = " — ";

export function beforeQuestion({ tool_input }: Values): BeforeQuestions {
  return { type: "before-questions", call: CALL, questions: [text(fields(tool_input).message) ?? ""] };
}

export function toolInputOf({ title, text, options }: DialogQuestion): Values {
  const oneOf = options.map(({ label, description }) => (
    { const: label, title: description ? label + SEPARATOR + description : label }
  ));
  return { message: text, requestedSchema: { properties: { answer: { type: "string", title, oneOf } } } };
}

export function afterQuestion({ tool_input, tool_result }: Values): AfterQuestions {
  const { message, requestedSchema } = fields(tool_input);
  const options = objects(fields(fields(fields(requestedSchema).properties).answer).oneOf).map((option) => {
    const label = String(option.const);
    return { label, description: String(option.title).slice(label.length + SEPARATOR.length) };
  });
  const answer = /^User responded: (.+)/s.exec(text(fields(tool_result).text_result_for_llm) ?? "")?.[1];
  return { type: "after-questions", call: CALL, questions: [{ text: text(message) ?? "", options, answer }] };
}
