/**
 * Putting gates and interviews to the person through the client's own form.
 *
 * @module
 */
// @ts-types="@modelcontextprotocol/sdk/types"
import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import type { Driver, NextOptions } from "../../engine/runtime/driver.ts";
import { type AskAction, isAsk, type Served } from "../../engine/run/actions.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type FilledForm, type QuestionForm, questionForms, reportFromForms } from "../question_forms.ts";

export interface Asker {
  /** The name that the client gave. */
  client: string | undefined;
  elicit(request: ElicitRequestFormParams): Promise<ElicitResult>;
}

/** First in every list, so that a stray Enter decides nothing. */
const LATER = "(not now)";
const OWN_WORDS = "Answer in my own words";

const UNANSWERED = "The person was offered this in a form and did not answer, so nothing is decided. " +
  "Tell them what the run is waiting for, and stop.";
const TOO_LATE =
  "The person's answer in the form was not recorded: the question was settled elsewhere first, " +
  "or its files changed. Tell them so.";
const TOO_LONG = "This is too long for the client's form. Ask it with your question tool.";

/** Asks until the action is no question, or one stays unanswered. Gives the action that is then due. */
export async function askThroughClient(
  { client, elicit }: Asker,
  driver: Driver,
  served: Served,
  options: NextOptions,
): Promise<{ served: Served; remark?: string }> {
  while (isAsk(served)) {
    // One question at a time, so that each answer is stored before the next is asked.
    const [form] = questionForms(served);
    const request = requestOf(served, form);
    if (isClipped(client, request.message)) return { served, remark: TOO_LONG };
    const { action, content = {} } = await elicit(request);
    const report = action === "accept" &&
      reportFromForms(served, new Map([[form.id, filledIn(form, content)]]), "mcp");
    if (!report) return { served, remark: UNANSWERED };
    // An answer is dropped if the question was settled elsewhere, or its files changed, while the form was open.
    const counted = await driver.sendIfCurrent([report]);
    const { todo, batch, auto_scripts }: Served = served;
    served = { ...await driver.next(options), batch };
    served.todo ??= todo;
    served.auto_scripts ??= auto_scripts;
    if (!counted) return { served, remark: TOO_LATE };
  }
  return { served };
}

/** Some forms show only the start of a message, and nobody should decide on a part. */
function isClipped(client: string | undefined, message: string): boolean {
  const form = Object.values(HARNESSES).find(({ mcpForm }) => client && mcpForm?.client === client)?.mcpForm;
  const lines = message.split("\n");
  return form !== undefined &&
    (lines.length > form.lines || lines.some((line) => line.length > form.columns));
}

function requestOf(
  ask: AskAction,
  { title, prompt, details, choices }: QuestionForm,
): ElicitRequestFormParams {
  const isGate = ask.action === "ask_gate";
  const described = isGate ? [] : choices.map(({ label, description }) => `${label}: ${description}`);
  const message = [prompt.trim(), ...details, ...described].join("\n");
  const offered = choices.map(({ label }) => label);
  // Text alone answers `ask_input`, so what stands first must not undo it.
  const labels = ask.action === "ask_input"
    ? [OWN_WORDS, ...offered]
    : [LATER, ...offered, ...isGate ? [] : [OWN_WORDS]];
  const collected = choices.flatMap(({ label, input }) => input ? `${input} (for ${label})` : []);
  const textTitle = ask.action === "ask_input"
    ? ask.field
    : isGate
    ? collected.join(" or ")
    : "Your own words";
  return {
    message,
    requestedSchema: {
      type: "object",
      properties: {
        choice: { type: "string", title, enum: labels },
        ...(textTitle && { text: { type: "string", title: textTitle } }),
      },
    },
  };
}

function filledIn(
  { choices }: QuestionForm,
  { choice, text }: NonNullable<ElicitResult["content"]>,
): FilledForm {
  if (choice === LATER) return {};
  return {
    choice: choices.find(({ label }) => label === choice),
    text: typeof text === "string" ? text : undefined,
  };
}
