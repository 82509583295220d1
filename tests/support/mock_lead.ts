// A script for the mock model that plays a lead by the installed skill, and its workers. It takes every action
// from the conversation that the client sent, and reports by hand only when no action has arrived.
import { CHAT_CLIENTS } from "./chat_clients.ts";
import type { Client, Conversation, Item, Reply, Script, ToolCall } from "./mock_model.ts";
import { shellCall, taskOf, worker } from "./mock_worker.ts";

export interface LeadOptions {
  /** On Claude Code, wait for each worker instead of leaving it in the background. */
  foreground?: boolean;
  /** `NAME=VALUE`, for a workflow that needs an input. */
  input?: string;
  /** Call the engine through MCP. */
  mcp?: boolean;
  /** Take the first action, and then only ever try to stop. */
  lazy?: boolean;
}

/** What the person says to start a run. */
export function request(client: string, workflow: string, slug = "demo") {
  return `${client === "codex" ? "$" : "/"}maestro Run workflow ${workflow} as ${slug}.`;
}

export function leadAndWorkers(options: LeadOptions = {}): Script {
  return (conversation) =>
    taskOf(conversation) ? worker(conversation) : new Lead(conversation, options).reply();
}

export const WAIT_AGENT = {
  name: "wait_agent",
  namespace: "collaboration",
  input: { timeout_ms: 3_600_000 },
};

export function dispatchCall(
  client: Client,
  { step, token, agent_type, model, prompt },
  foreground = false,
): ToolCall {
  if (client in CHAT_CLIENTS) return CHAT_CLIENTS[client].dispatch({ step, token, agent_type, prompt });
  if (client === "codex") {
    const input = { task_name: token, message: prompt, fork_turns: "none" };
    return { name: "spawn_agent", namespace: "collaboration", input };
  }
  const input = { description: step, prompt, subagent_type: agent_type, model };
  return { name: "Agent", input: foreground ? { ...input, run_in_background: false } : input };
}

const textOf = (item: Item) => item.kind === "call" ? JSON.stringify(item.input) : item.text;

class Lead {
  readonly items: Item[];
  readonly slug: string;
  readonly workflow: string;

  constructor(readonly conversation: Conversation, readonly options: LeadOptions) {
    this.items = conversation.items;
    [, this.workflow, this.slug] = /Run workflow (\S+) as ([\w-]+)\./.exec(this.#heard())!;
  }

  reply(): Reply {
    const native = CHAT_CLIENTS[this.conversation.client];
    if (!this.#heard().includes("# Lead a run")) {
      const hasTried = this.items.some(({ kind }) => kind === "call");
      return native && !hasTried ? [native.skill("maestro")] : "The client did not give me the lead skill";
    }
    const [, command, since] = /ask the person to type "(.+?)"(.*)/s.exec(this.#heard()) ?? [];
    if (command && !since.includes("Go on.")) return `Please type: ${command}`;
    const actions = this.#actions();
    if (!actions.length) {
      const { input } = this.options;
      const init = this.#engine("init", { brief: true, workflow: this.workflow, ...(input && { input }) });
      return this.#calls().length ? `Stuck: ${textOf(this.items.at(-1)!)}` : [init];
    }
    if (this.#heard().includes("was stopped, and nothing")) return "The worker was stopped";
    if (this.options.lazy) return "That will do";
    const lastResult = this.items.findLast(({ kind }) => kind !== "told")!;
    if (
      lastResult.kind === "result" && lastResult.text.includes('"hint":"Recorded. Run') &&
      !this.#heard(this.items.indexOf(lastResult) - 1).includes("for you. Next")
    ) {
      return [this.#engine("next", { brief: true })];
    }
    const served = actions.flatMap((action) =>
      action.agents ?? (action.action === "run_agent" ? action : [])
    );
    const fresh = served.filter((agent) => !this.#dispatchOf(agent));
    if (fresh.length) {
      return fresh.map((agent) => dispatchCall(this.conversation.client, agent, this.options.foreground));
    }

    const latest = actions.at(-1);
    if (latest.action === "done" || latest.action === "failed") return `The run is ${latest.action}`;
    if (
      latest.action === "run_script" && !this.#calls().some((call) => textOf(call).includes(latest.token))
    ) {
      return [shellCall(this.conversation.client, latest.command)];
    }
    if (latest.action === "run_lead" && !this.#calls().some((call) => textOf(call).includes(latest.token))) {
      return [this.#engine("complete", { token: latest.token, outputs: '{"ok":true}' })];
    }
    if (latest.action.startsWith("ask_")) return this.#ask(latest);
    if (served.some((agent) => !this.#replyOf(agent))) {
      return this.conversation.client === "claude" ? "Waiting for workers" : [WAIT_AGENT];
    }
    const results = (latest.agents ?? [latest]).map(({ step, token }) => (
      { step, token, outputs: JSON.parse(/\{.*\}/.exec(this.#replyOf({ token })!)![0]) }
    ));
    const [{ outputs }] = results;
    const report = latest.agents
      ? this.#engine("complete-batch", { brief: true, results: JSON.stringify(results) })
      : this.#engine("complete", {
        token: latest.token,
        ...(!outputs.kept && { outputs: JSON.stringify(outputs) }),
      });
    const repeated = this.#calls().some((call) => textOf(call) === JSON.stringify(report.input));
    return repeated ? `Stuck: ${textOf(this.items.at(-1)!)}` : [report];
  }

  #heard(from = 0) {
    return this.items.slice(from).filter(({ kind }) => kind === "told" || kind === "result").map(textOf).join(
      "\n",
    );
  }

  #calls() {
    return this.items.filter((item) => item.kind === "call").filter(({ name }) => !name.endsWith("skill"));
  }

  /** Every action so far but waits, each with where it came. */
  #actions() {
    return this.items.flatMap((item, at) =>
      item.kind === "call"
        ? []
        : [...item.text.matchAll(/\{"action":.*\}/g)].map(([json]) => ({ ...JSON.parse(json), at }))
    ).filter(({ action }) => action !== "wait");
  }

  #engine(verb: string, flags: Record<string, string | true> = {}): ToolCall {
    const { client } = this.conversation;
    const input = { slug: this.slug, ...flags };
    const tool = verb.replaceAll("-", "_");
    if (this.options.mcp) {
      if (client in CHAT_CLIENTS) return CHAT_CLIENTS[client].mcp(tool, input);
      return client === "claude"
        ? { name: `mcp__maestro__${tool}`, input }
        : { name: tool, namespace: "mcp__maestro", input };
    }
    const words = Object.entries(input).map(([flag, value]) =>
      value === true ? `--${flag}` : `--${flag} ${/^[\w.-]+$/.test(value) ? value : `'${value}'`}`
    );
    return shellCall(client, `maestro ${verb} ${words.join(" ")}`);
  }

  #dispatchOf({ token }) {
    return this.#calls().find(({ input }) => (input.prompt ?? input.message)?.includes(`/${token}.md`));
  }

  /** What a worker said as it ended, from its result, its notice or its message. */
  #replyOf({ token }) {
    const { id } = this.#dispatchOf({ token })!;
    const launch = this.items.find((item) => item.kind === "result" && item.id === id);
    const agent = launch && /agentId: (\w+)/.exec(textOf(launch))?.[1];
    const item = this.items.findLast((item) =>
      item.kind === "result" ? item.id === id && item.text.includes("Finished.") : item.kind === "told" &&
        (item.text.includes(`<tool-use-id>${id}<`) || item.text.includes(`<agent-message from="${agent}"`) ||
          item.text.includes(`Sender: /root/${token}\n`))
    );
    const text = item && textOf(item);
    return text?.slice(text.indexOf("Finished.", text.indexOf(id)));
  }

  #ask(action): Reply {
    const since = this.#heard(action.at + 1);
    const asked = this.items.slice(action.at).filter((item) => item.kind === "call").length;
    const { client, tools } = this.conversation;
    if (
      ["AskUserQuestion", "ask_user", "question"].some((tool) => tools.includes(tool)) && !this.options.mcp
    ) {
      if (asked > since.split("Ask the same question again").length - 1) return "Waiting for you";
      const prompts = (action.questions ?? [action]).map(({ prompt }) => prompt);
      const labels = action.options?.slice(0, 4).map(({ label }) => label) ?? ["Yes", "No"];
      if (client in CHAT_CLIENTS) return [CHAT_CLIENTS[client].ask(prompts, labels)];
      const questions = prompts.map((prompt) => {
        const options = labels.map((label) => ({ label, description: "" }));
        return { question: prompt, header: "Question", options, multiSelect: false };
      });
      return [{ name: "AskUserQuestion", input: { questions } }];
    }
    const option = action.options?.find(({ label }) => since.includes(`I choose ${label}.`));
    if (!option || asked) {
      const list = action.options?.map(({ label }, index) => `${index + 1}. ${label}`) ?? [];
      return [...action.show ?? [], `Waiting for you: ${action.prompt}`, ...list].join("\n");
    }
    return [this.#engine("gate-record", { token: action.token, option: option.id })];
  }
}
