// An installed project that a real client drives.
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { TestProject } from "../support/cli.ts";
import { ClientHome } from "../support/clients.ts";
import { leadAndWorkers, type LeadOptions } from "../support/mock_lead.ts";
import {
  type Client,
  type Conversation,
  type Item,
  MockModel,
  type Reply,
  USAGE,
} from "../support/mock_model.ts";
import { taskOf } from "../support/mock_worker.ts";

/** A wave, a worker whose first draft fails its check, a script and a gate. */
export const RELEASE = `name: release
nodes:
  - id: plan
    instruction: |
      Content: the plan
      Result: {"parts": 2}
    artifact: out/plan.md
    outputs: { parts: number }
    next: build
  - id: build
    type: parallel
    branches:
      - { id: api, start: write, steps: [{ id: write, instruction: "Content: api", artifact: out/api.md }] }
      - { id: web, start: write, steps: [{ id: write, instruction: "Content: web", artifact: out/web.md }] }
    next: judge
  - id: judge
    instruction: |
      Draft: {"verdict": "maybe"}
      Content: {"verdict": "pass"}
    artifact: out/verdict.json
    checks:
      - choice_in: { path: out/verdict.json, key: verdict, allowed: [pass, fail] }
    next: join
  - id: join
    type: script
    run: [sh, -c, "cat out/api.md out/web.md > out/all.md"]
    next: approve
  - id: approve
    type: gate
    prompt: Publish these \${steps.plan.outputs.parts} parts?
    options:
      - { id: drop, label: Drop, to: abort }
      - { id: publish, label: Publish, to: end }
`;

/** A gate of five options, one of which takes text, and an interview. */
export const QUESTIONS = `nodes:
  - id: pick
    type: gate
    prompt: Which colour?
    confirm: direct
    options:
      - { id: red, label: Red, to: abort }
      - { id: green, label: Green, to: abort }
      - { id: blue, label: Blue, to: abort }
      - { id: grey, label: Grey, to: abort }
      - { id: other, label: Another, to: talk, input: colour }
  - id: talk
    type: interview
    artifact: decisions.json
    presentation: popup
    batch_size: 2
    sections:
      - { id: size, title: Size, proposal: ${"Keep it small. ".repeat(10)} }
      - { id: name, title: Name }
`;

export interface Setup extends LeadOptions {
  /** More of the project's files. */
  files?: Record<string, string>;
  hooks?: boolean;
  /** False turns Claude Code's plugin off, as the client may. */
  plugin?: boolean;
  /** Holds back, or replaces, the mock's reply to a request. */
  intercept?(conversation: Conversation): Reply | undefined | Promise<Reply | undefined>;
  /** More of Claude Code's permission rules. */
  allow?: string[];
}

/** Use with `await using`. The workflow's id is `main`. */
export async function installed(client: Client, workflow: string | undefined, setup: Setup = {}) {
  const project = new TestProject({
    ...setup.files,
    ...(workflow && { ".maestro/workflows/main.yaml": workflow }),
    // What a person would approve when asked.
    ".claude/settings.local.json": JSON.stringify({
      permissions: { allow: ["Write", "Bash(maestro exec *)", ...setup.allow ?? []] },
      ...(setup.plugin === false && { enabledPlugins: { "maestro@skills-dir": false } }),
    }),
  }).commit();
  const flags = [...setup.mcp ? ["--mcp"] : [], ...setup.hooks === false ? ["--no-hooks"] : []];
  await project.text("install", client === "claude" ? "claude-code" : client, "--stack", "none", ...flags);
  const model = new MockModel(async (conversation) =>
    await setup.intercept?.(conversation) ?? leadAndWorkers(setup)(conversation)
  );
  const home = new ClientHome(project, model);
  const leadExchanges = () => model.exchanges.filter(({ conversation }) => !taskOf(conversation));
  return {
    project,
    model,
    home,
    leadExchanges,
    toldToWorkers: () =>
      model.exchanges.filter(({ conversation }) => taskOf(conversation))
        .flatMap(({ conversation }) =>
          conversation.items.map((item) => item.kind === "call" ? "" : item.text)
        )
        .join("\n"),
    /** What the workers' requests cost, by the mock's own count and by the run's report. */
    async workerTokens() {
      const requests = model.exchanges.length - leadExchanges().length;
      const { models } = await project.json("report", "--slug", "demo", "--json");
      return {
        billed: [[requests * USAGE.input_tokens, requests * USAGE.output_tokens]],
        reported: models.map(({ input_tokens, output_tokens }) => [input_tokens, output_tokens]),
      };
    },
    /** All that the lead has been sent and has said. */
    leadItems(): Item[] {
      const { conversation, reply } = leadExchanges().at(-1)!;
      return [
        ...conversation.items,
        ...typeof reply === "string"
          ? [{ kind: "said", text: reply } as const]
          : reply.map((call) => ({ kind: "call", id: "", ...call } as const)),
      ];
    },
    state: (slug = "demo") => JSON.parse(project.read(`.maestro/runs/${slug}/state.yaml`)),
    /** One headless turn, which goes on from the last if there was one. Gives the lead's last words. */
    async say(message: string) {
      const again = model.exchanges.length > 0;
      const args = client in CHAT_CLIENTS
        ? CHAT_CLIENTS[client].headless(message)
        : client === "claude"
        ? ["-p", message, ...again ? ["--continue"] : []]
        : [
          "exec",
          "-s",
          "workspace-write",
          "--dangerously-bypass-hook-trust",
          ...again ? ["resume", "--last"] : [],
          message,
        ];
      const { code, stdout, stderr } = await home.run(client, ...args);
      if (code !== 0) throw new Error(`${client} exited with ${code}:\n${stdout}\n${stderr}`);
      return stdout.trim();
    },
    async [Symbol.asyncDispose]() {
      await model[Symbol.asyncDispose]();
      home[Symbol.dispose]();
      project[Symbol.dispose]();
    },
  };
}

/** The lead's tool calls in order: a Maestro verb, or else the tool's name. */
export function callsIn(items: Item[]) {
  return items.flatMap((item) =>
    item.kind === "call" ? /maestro ([\w-]+) --/.exec(JSON.stringify(item.input))?.[1] ?? item.name : []
  );
}
