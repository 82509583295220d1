// The input and result of Claude Code's question tool.
import { own, type Values } from "../../../engine/base/json.ts";
import type { AfterQuestions, BeforeQuestions, DialogQuestion } from "../events.ts";
import { fields, objects, text } from "../shared/payload.ts";

export const QUESTION_TOOL = "AskUserQuestion";
const HEADER_LENGTH = 12;

export function beforeQuestions({ tool_use_id, tool_input }: Values): BeforeQuestions {
  const { questions, answers } = fields(tool_input);
  return {
    type: "before-questions",
    call: String(tool_use_id),
    questions: objects(questions).map(({ question }) => String(question)),
    prefilled: Object.keys(answers ?? {}).length > 0,
  };
}

export function toolInputOf(questions: DialogQuestion[]): Values {
  return {
    questions: questions.map(({ title, text, options }) => ({
      question: text,
      header: [...title].slice(0, HEADER_LENGTH).join(""),
      options,
      multiSelect: false,
    })),
  };
}

export function afterQuestions({ tool_use_id, tool_response }: Values): AfterQuestions {
  const response = fields(tool_response);
  const questions = objects(response.questions).map(({ question, options }) => {
    const asked = String(question);
    const answer = text(own(fields(response.answers), asked));
    const { notes, unanswered } = fields(own(fields(response.annotations), asked));
    // The dialog can close by itself while the person is away, and a question can be skipped.
    const absent = response.afkTimeoutMs !== undefined || unanswered || answer === "[No preference]";
    return {
      text: asked,
      // A preview is shown too, so it counts as wording.
      options: objects(options).map(({ label, description, preview = "" }) => (
        { label: String(label), description: `${description}${preview}` }
      )),
      ...(!absent && { answer, notes: text(notes) }),
    };
  });
  return { type: "after-questions", call: String(tool_use_id), questions };
}
