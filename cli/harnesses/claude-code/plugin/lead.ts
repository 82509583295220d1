/**
 * A lead with no model. It makes the tool calls that a lead would, and the hooks do the rest: they hold workers to
 * their tools, send results back, word the questions, record, and bring the next action.
 *
 * @module
 */
import type { AgentAction, AskAction, ScriptAction, Served } from "../../../../engine/run/actions.ts";
import { fields, text } from "../../shared/payload.ts";
import type { Engine, ToolResult } from "./api.ts";
import { dispatchInBackground, dispatchInForeground } from "./workers.ts";

const POINTER = /^Read [^\n]+\/\.maestro\/local\/runs\/[\w.-]+\/prompts\/\w+\.md and do it\.$/;
const MAX_SHELL_SECONDS = 600;

/** Where a run stands when the plugin can do no more for it. */
export interface Ending {
  text: string;
  /** Only a model can go on from here. */
  needsModel: boolean;
}

export interface Leading {
  slug: string;
  hasPerson: boolean;
  /** By action and token: what is being done, with its step, and what was tried and did not move the run. */
  busy: Map<string, string>;
  tried: Set<string>;
  stage?: string;
  /** The latest action that the plugin cannot do. */
  left?: Served;
  remarks: Ending[];
  /** Work that the model was served meanwhile. */
  joined: Promise<void>[];
}

export function actionIn(said: string): Served | undefined {
  const json = said.match(/\{"action":.*\}/g)?.at(-1);
  try {
    const action: Served | undefined = json && JSON.parse(json);
    // A hook leaves out what each worker of a wave has in common.
    if (action?.action === "run_agents") { for (const agent of action.agents) agent.action = "run_agent"; }
    return action;
  } catch {
    return undefined;
  }
}

export function canDo(action: Served, hasPerson: boolean): boolean {
  switch (action.action) {
    case "run_agents":
      return action.agents.every((agent) => canDo(agent, hasPerson));
    case "run_agent":
      return POINTER.test(action.prompt);
    case "run_script":
      return action.command.startsWith("maestro exec ");
    case "ask_gate":
    case "ask_input":
      return hasPerson;
    case "ask_interview":
    case "ask_interview_batch":
      return hasPerson && action.presentation === "popup";
    default:
      return false;
  }
}

/** Does an action, and all that follow from it. */
export async function carryOut($: Engine, run: Leading, action: Served & { stage?: string }): Promise<void> {
  run.stage = action.stage ?? action.todo?.findLast(({ status }) => status === "in_progress")?.content ??
    run.stage;
  // A script that ran in the client's sandbox leaves what follows it to a call from outside.
  if (action.action === "wait" && action.hint.startsWith('Recorded. Run "maestro next')) {
    return await follow($, run, saidBy(await shell($, `maestro next --slug ${run.slug}`, MAX_SHELL_SECONDS)));
  }
  if (action.action === "wait" && run.busy.size) return;
  if (action.action === "wait" && action.due_in !== undefined && !action.paused) {
    return await follow($, run, saidBy(await shell($, `maestro wait --slug ${run.slug}`, MAX_SHELL_SECONDS)));
  }
  if (!canDo(action, run.hasPerson)) return void (run.left = action);
  if (action.action === "run_agents") {
    return void await Promise.all(action.agents.map((agent) => carryOut($, run, agent)));
  }
  // While one branch is busy with a script or a question, the others' results bring it again.
  const task = action as Task;
  const key = `${task.action} ${task.token}`;
  if (run.busy.has(key) || run.tried.has(key)) return;
  run.busy.set(key, task.step);
  showProgress($, run);
  const outcome = await perform($, run, task).catch((error) => handOver(task, String(error)));
  run.busy.delete(key);
  showProgress($, run);
  if (typeof outcome === "string") return await follow($, run, outcome);
  run.tried.add(key);
  run.remarks.push(outcome);
}

export function endingOf({ slug, hasPerson, left, remarks }: Leading): Ending {
  const endings = left ? [...remarks, (hasPerson && forPerson(left)) || forModel(slug, left)] : remarks;
  const needsModel = endings.some(({ needsModel }) => needsModel);
  const goOn = needsModel || left ? [] : [`To go on: /maestro ${slug}`];
  return { text: [...endings.map(({ text }) => text), ...goOn].join("\n"), needsModel };
}

type Task = AgentAction | ScriptAction | AskAction;

/** Gives Maestro's words on what follows, or why the run did not move. */
function perform($: Engine, run: Leading, task: Task): Promise<string | Ending> {
  if (task.action === "run_script") return runScript($, task);
  return "agent_type" in task ? dispatch($, run, task) : ask($, task);
}

async function follow($: Engine, run: Leading, said: string): Promise<void> {
  const action = actionIn(said);
  if (action) return await carryOut($, run, action);
  if (said && !said.endsWith("Other workers are running.")) {
    run.remarks.push({ text: said, needsModel: true });
  }
}

async function dispatch($: Engine, run: Leading, action: AgentAction): Promise<string | Ending> {
  const outcome = run.hasPerson
    ? await dispatchInBackground($, action)
    : await dispatchInForeground($, action);
  if ("said" in outcome) return outcome.said;
  if ("refusal" in outcome) return handOver(action, outcome.refusal);
  return { text: `The worker of "${action.step}" was stopped.`, needsModel: false };
}

async function runScript($: Engine, { step, command, timeout }: ScriptAction): Promise<string | Ending> {
  const ran = await shell($, command, timeout);
  return ran.deny ? { text: `"${step}" was not allowed to run.`, needsModel: false } : saidBy(ran);
}

export async function shell($: Engine, command: string, seconds: number): Promise<ToolResult> {
  // Maestro keeps the step's own time, and then still has to record.
  const timeout = Math.min(seconds + 30, MAX_SHELL_SECONDS) * 1000;
  // Windows without Git Bash has only the second.
  const tool = (await $.tool.list()).some(({ name }) => name === "Bash") ? "Bash" : "PowerShell";
  return await $.agent.call({ tool, input: { command, timeout } });
}

async function ask($: Engine, action: AskAction): Promise<string | Ending> {
  const question = "questions" in action ? action.questions[0].prompt : action.prompt;
  // A hook puts in the real options.
  const options = ["One", "Two"].map((label) => ({ label, description: "" }));
  const input = { questions: [{ question, header: "Maestro", options, multiSelect: false }] };
  const ran = await $.agent.call({ tool: "AskUserQuestion", input });
  const waiting = { text: `Waiting for you: ${question}`, needsModel: false };
  if (ran.deny || ran.isError) return waiting;
  const said = ran.context?.join("\n") ?? "";
  if (said.includes("Ask the same question again")) return await ask($, action);
  if (!said.includes("That decides nothing")) return said;
  const answers = Object.values(fields(fields(ran.result).answers));
  return answers.every((answer) => answer === "Not now" || answer === "Reply in chat")
    ? waiting
    : handOver(action, `${ran.text} ${said}`);
}

function handOver(action: Task, why: string): Ending {
  return { text: `${why} This is left to you: ${JSON.stringify(action)}`, needsModel: true };
}

/** The endings that need no model to put them in words. */
function forPerson(action: Served): Ending | undefined {
  if (action.action === "done" && !action.parent_slug) {
    const outputs = Object.entries(action.outputs).filter(([, value]) => (value ?? "") !== "").map((
      [name, value],
    ) => `${name}: ${text(value) ?? JSON.stringify(value)}`);
    return { text: [`The run is done. ${action.summary}`, ...outputs].join("\n"), needsModel: false };
  }
  if (action.action === "failed" && !action.parent_slug) {
    return { text: `The run has failed: ${action.reason}`, needsModel: false };
  }
  if (action.action === "wait" && action.paused) return { text: action.hint, needsModel: false };
}

function forModel(slug: string, action: Served): Ending {
  return { text: `Next, for --slug ${slug}: ${JSON.stringify(action)}`, needsModel: true };
}

function showProgress($: Engine, { slug, stage, busy }: Leading): void {
  $.ui.status([slug, stage, [...busy.values()].join(", ")].filter(Boolean).join(" › "));
}

function saidBy({ deny, text }: ToolResult): string {
  return deny ?? text ?? "";
}
