/**
 * Maestro's plugin for Claude Code. It runs inside the client, where it passes hooks to one running process and
 * leads runs with no model request. The build makes one file of it.
 *
 * @module
 */
import type { Values } from "../../../../engine/base/json.ts";
import type { Served } from "../../../../engine/run/actions.ts";
import { fields, text } from "../../shared/payload.ts";
import type { Engine, Next, On } from "./api.ts";
import { actionIn, canDo, carryOut, type Ending, endingOf, type Leading, shell } from "./lead.ts";
import { withoutRunFiles } from "./run_files.ts";
import { askServer, isServing, startServer } from "./server.ts";
import { isOwnWorker, noticeTurnEnd } from "./workers.ts";

/** One call that takes an action, and nothing else that could print one. */
const TAKES_ACTION =
  /^maestro (?!.* --(?:peek|check|serial|inline-prompts|root)\b)[\w-]+ (?:.* )?--slug[ =]([\w.-]+)/s;
/** Hooks know by this that the message is not the person's. */
const HAND_OVER = "<maestro-hand-over>";
const TAKEN_OVER = JSON.stringify({
  action: "wait",
  in_flight: [],
  hint: "Maestro's plugin leads the run from here, and will tell you if it needs you. End your turn.",
});

const runs = new Map<string, Leading>();
let hasPerson = false;

export function register(on: On): void {
  on("session.start", ($, event, next) => {
    hasPerson = event.isInteractive === true;
    startServer($);
    return next(event);
  });
  on("tool.call", beforeTool);
  on("classic.PostToolUse", { tool_name: ["Agent", "AskUserQuestion"] }, forward);
  on("classic.SessionStart", { source: "compact" }, forward);
  on("classic.UserPromptSubmit", forward);
  on("classic.SubagentStop", forward);
  on("classic.Stop", ($, event, next) => runs.size ? next(event) : forward($, event, next));

  on("tool.run", { tool: ["Bash", "PowerShell"] }, takeOver);
  on("command.run", { command: "maestro" }, resume);
  on("turn.complete", (_$, event, next) => {
    noticeTurnEnd(event);
    return next(event);
  });
  on(
    "agent.report",
    async (_$, event, next) =>
      isOwnWorker(event.agentId) ? { consumed: "Maestro records it" } : await next(event),
  );
}

async function beforeTool($: Engine, event: Values, next: Next): Promise<object> {
  const { tool, tool_use_id, agentId = null, ...input } = event;
  const answer = await askServer($, {
    hook_event_name: "PreToolUse",
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    agent_id: agentId,
    tool_name: tool,
    tool_use_id,
    tool_input: input,
  });
  const { permissionDecisionReason: deny, updatedInput } = fields(answer?.hookSpecificOutput);
  return deny ? { deny } : await next({ ...event, ...fields(updatedInput) });
}

async function forward($: Engine, event: Values, next: Next): Promise<object> {
  const answer = await askServer($, event);
  const others = await next(event);
  const context = fields(answer?.hookSpecificOutput).additionalContext;
  return {
    ...others,
    ...(context && { additionalContext: [others.additionalContext ?? [], context].flat() }),
    ...(answer?.reason && { block: others.block ?? answer.reason }),
  };
}

/** When the model is served an action that needs no model, the plugin does it instead. */
async function takeOver($: Engine, event: Values, next: Next): Promise<object> {
  const ran = withoutRunFiles(await next(event), String(event.command));
  const slug = !event.agentId && next.origin.plugin !== "maestro" &&
    TAKES_ACTION.exec(String(event.command))?.[1];
  const result = fields(ran.result);
  const action = actionIn(text(result.stdout) ?? "");
  // A refused report is for the model to deal with.
  const isRefused = action?.batch?.some(({ error }) => error);
  if (!slug || !action || isRefused || !canDo(action, hasPerson) || !await isServing()) return ran;
  // Without a person, the session ends with the model's turn.
  if (!hasPerson) {
    return { result: { ...result, stdout: (await lead($, slug, action))?.text ?? TAKEN_OVER } };
  }
  leadInBackground($, slug, action);
  return { result: { ...result, stdout: TAKEN_OVER }, isEnd: true };
}

/** `/maestro SLUG` needs no model to understand it. */
async function resume($: Engine, event: Values, next: Next): Promise<object> {
  const slug = String(event.args).trim();
  if (!hasPerson || !/^[\w.-]+$/.test(slug) || !await isServing()) return await next(event);
  if (runs.has(slug)) return { text: `"${slug}" is running` };
  if (!(await shell($, `maestro init --slug ${slug}`, 60)).text?.includes('"ok":true')) {
    return await next(event);
  }
  const action = actionIn((await shell($, `maestro next --slug ${slug}`, 300)).text ?? "");
  if (!action) return await next(event);
  leadInBackground($, slug, action);
  return { text: `Leading "${slug}"` };
}

/** Nothing if the run was being led already, and so has not come to a stand. */
async function lead($: Engine, slug: string, action: Served): Promise<Ending | undefined> {
  const led = runs.get(slug);
  if (led) return void led.joined.push(carryOut($, led, action));
  const run: Leading = { slug, hasPerson, busy: new Map(), tried: new Set(), remarks: [], joined: [] };
  runs.set(slug, run);
  try {
    await carryOut($, run, action);
    for (const work of run.joined) await work;
    return endingOf(run);
  } finally {
    runs.delete(slug);
    $.ui.status(undefined);
  }
}

async function leadInBackground($: Engine, slug: string, action: Served): Promise<void> {
  const ending = await lead($, slug, action).catch((error): Ending => (
    {
      text: `Maestro's plugin stopped at this: ${error}. Run "maestro init --slug ${slug}", and lead on.`,
      needsModel: true,
    }
  ));
  if (!ending) return;
  if (!ending.needsModel) { for (const line of ending.text.split("\n")) $.ui.log(line); }
  // The model reads this with the next message, and the person is not shown it.
  const note = `Maestro run "${slug}": ${ending.text}`;
  await $.session.append({ message: { type: "user", content: [{ type: "text", text: note }] } });
  if (!ending.needsModel) return;
  await $.prompt.submit({
    text: `${HAND_OVER}You lead the Maestro run "${slug}" again, by the skill "maestro".`,
  });
}
