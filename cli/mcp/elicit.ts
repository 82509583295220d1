/**
 * Putting gates and interviews to the person through the client's own form.
 *
 * @module
 */
// @ts-types="@modelcontextprotocol/sdk/types"
import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import type { Driver, NextOptions } from "../../engine/driver.ts";
import { type AskAction, isAsk, type Served } from "../../engine/run/actions.ts";
import { type Filled, type Form, formsOf, reportOf } from "../question_forms.ts";

export type Elicit = (request: ElicitRequestFormParams) => Promise<ElicitResult>;

type Fields = ElicitRequestFormParams["requestedSchema"]["properties"];

/** First in every list, so that a stray Enter decides nothing. */
const LATER = "(not now)";
const OWN_WORDS = "Answer in my own words";

/** Asks until the action is no question, or the person leaves one unanswered. Gives the action that is then due. */
export async function askThroughClient(
  elicit: Elicit,
  driver: Driver,
  served: Served,
  options: NextOptions,
): Promise<Served> {
  while (isAsk(served)) {
    const ask = served;
    const forms = formsOf(ask);
    const { action, content = {} } = await elicit(requestOf(ask, forms));
    const filled = forms.map((form, index): [string, Filled] => [form.id, filledIn(form, index, content)]);
    const report = action === "accept" && reportOf(ask, new Map(filled), "mcp");
    if (!report) return ask;
    // An answer is dropped if the question was settled elsewhere, or its files changed, while the form was open.
    await driver.sendIfCurrent([report]);
    const { todo, batch, auto_scripts } = ask;
    served = { todo, batch, auto_scripts, ...await driver.next(options) };
  }
  return served;
}

function requestOf(ask: AskAction, forms: Form[]): ElicitRequestFormParams {
  const message = forms.map(({ prompt, details, choices }) => {
    const described = ask.action === "ask_gate" ? [] : choices;
    return [prompt, ...details, ...described.map(({ label, description }) => `- ${label}: ${description}`)]
      .join("\n");
  }).join("\n\n");
  const properties = Object.assign({}, ...forms.map((form, index) => fieldsOf(ask, form, index)));
  return { message, requestedSchema: { type: "object", properties } };
}

function fieldsOf(ask: AskAction, { title, choices }: Form, index: number): Fields {
  const [choice, text] = namesOf(index);
  if (ask.action === "ask_input") return { [text]: { type: "string", title: ask.field } };
  const labels = choices.map(({ label }) => label);
  const isGate = ask.action === "ask_gate";
  const collecting = choices.filter(({ input }) => input).map(({ label, input }) =>
    `${input}, for "${label}"`
  );
  const textTitle = isGate ? collecting.join("; ") : `${title}: your own words, or a remark`;
  return {
    [choice]: { type: "string", title, enum: [LATER, ...labels, ...isGate ? [] : [OWN_WORDS]] },
    ...(textTitle && { [text]: { type: "string", title: textTitle } }),
  };
}

function filledIn(form: Form, index: number, content: NonNullable<ElicitResult["content"]>): Filled {
  const [label, text] = namesOf(index).map((name) => content[name]);
  if (label === LATER) return {};
  const choice = form.choices.find((choice) => choice.label === label);
  return { choice, text: typeof text === "string" ? text : undefined };
}

function namesOf(index: number): string[] {
  return ["choice", "text"].map((name) => index ? `${name}${index + 1}` : name);
}
