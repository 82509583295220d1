/**
 * A step through the other interfaces: hooks, MCP and the modules; and the bytes that it costs a lead.
 *
 * @module
 */
// @ts-types="@modelcontextprotocol/sdk/client"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Driver, Project } from "../../mod.ts";
import { choosing, completing, INIT, MID_GATE, MID_WORKER, SLUG, toMidRun, twins } from "./calls.ts";
import { compare, fasterBy, median, type Rig, type Row, type Scratch, timeInProcess } from "./rig.ts";
import { chain, pack, range, toYaml, wide, worker } from "./workflows.ts";

const REPLY = '{"verdict":"pass"}';

/** What the reference takes to record the same result. */
function referenceCall(
  rig: Rig,
  run: { ours: Scratch; reference: Scratch },
  stdin?: string,
): number | undefined {
  if (!rig.reference) return undefined;
  const call = (args: string[]): number => run.reference.run([...rig.reference!, ...args], stdin).ms;
  return median(
    range(rig.samples).map(() => [call(completing(MID_WORKER)), call(choosing(MID_GATE, "revise"))][0]),
  );
}

/** A worker's transcript, with 5 KB of tool output after each request. */
function transcriptOf(requests: number): string {
  return range(requests).flatMap((id) => [
    { message: { id, model: "sonnet", usage: { input_tokens: 900, output_tokens: 80 } } },
    { message: { content: "A line of a file.\n".repeat(280) } },
  ]).map((record) => JSON.stringify(record)).join("\n");
}

export function* benchHooks(rig: Rig): Generator<Row> {
  using run = twins(rig, pack(), toMidRun());
  const { ours } = run;
  const hook = (): string[] => ["hook", "claude-code"];
  const event = (hook_event_name: string, more: object): string =>
    JSON.stringify({ session_id: "bench", cwd: ours.root, hook_event_name, ...more });
  const shell = (command: string): string =>
    event("PreToolUse", { tool_name: "Bash", tool_input: { command } });
  ours.run([...rig.maestro, ...hook()], shell("maestro next --slug bench"));
  // With stdin too, so that both sides pay for the shell that feeds it.
  const referenceMs = referenceCall(rig, run, "");
  const judged = (row: Row): Row => fasterBy({ ...row, referenceMs }, 2);

  yield judged(
    compare(rig, { ours, name: "Hook before any tool call", args: hook, stdin: () => shell("git status") }),
  );

  let prompt = JSON.parse(ours.run([...rig.maestro, "next", ...SLUG, "--peek"]).stdout).prompt;
  // A worker's first act is to open its prompt, which is how the hooks come to know it.
  const introduce = (agent_id: string): void => {
    const opening = { agent_id, tool_name: "Read", tool_input: { file_path: prompt.split(" ")[1] } };
    ours.run([...rig.maestro, ...hook()], event("PreToolUse", opening));
  };

  introduce("talker");
  const stopping = event("SubagentStop", { agent_id: "talker", last_assistant_message: REPLY });
  yield judged(compare(rig, { ours, name: "Hook that checks a worker", args: hook, stdin: () => stopping }));

  ours.write("transcript.jsonl", transcriptOf(30));
  yield judged(compare(rig, {
    ours,
    name: "Hook that records a worker, counts its 30 requests and serves",
    args(sample, call): string[] {
      ours.run([...rig.maestro, ...hook()], event("UserPromptSubmit", { prompt: "Revise" }));
      // This is refused unless the last sample's hook did record its worker.
      if (sample) prompt = JSON.parse(call(...choosing(MID_GATE, "revise"))).prompt;
      introduce(`a${sample}`);
      const agent_transcript_path = `${ours.root}/transcript.jsonl`;
      const stop = { agent_id: `a${sample}`, last_assistant_message: REPLY, agent_transcript_path };
      ours.run([...rig.maestro, ...hook()], event("SubagentStop", stop));
      return hook();
    },
    stdin: (sample) =>
      event("PostToolUse", {
        tool_name: "Agent",
        tool_response: {
          status: "completed",
          agentId: `a${sample}`,
          prompt,
          content: [{ type: "text", text: REPLY }],
        },
      }),
  }));
  yield judged(compare(rig, { ours, name: "Stop hook", args: hook, stdin: () => event("Stop", {}) }));
}

/** The same events, sent to the server that Claude Code's plugin keeps running. */
export async function* benchServedHooks(rig: Rig): AsyncGenerator<Row> {
  using run = twins(rig, pack(), toMidRun());
  const { ours } = run;
  const referenceMs = referenceCall(rig, run);
  const client = new Client({ name: "bench", version: "1" });
  const [command, ...args] = [...rig.maestro, "mcp", "--hooks", "claude-code"];
  await client.connect(new StdioClientTransport({ command, args, cwd: ours.root }));
  const send = async (hook_event_name: string, more: object): Promise<string> => {
    const event = { session_id: "bench", cwd: ours.root, hook_event_name, ...more };
    const { isError, content } = await client.callTool({ name: "hook", arguments: event });
    if (isError) throw new Error(JSON.stringify(content));
    return JSON.stringify(content);
  };
  const shell = (command: string): Promise<string> =>
    send("PreToolUse", { tool_name: "Bash", tool_input: { command } });

  const times: Record<string, number[]> = {};
  const time = async (name: string, work: () => Promise<unknown>): Promise<void> =>
    void (times[name] ??= []).push(await timeInProcess(1, work));
  try {
    await shell("maestro next --slug bench");
    let { prompt } = JSON.parse(ours.run([...rig.maestro, "next", ...SLUG, "--peek"]).stdout);
    for (const sample of range(rig.samples)) {
      const agentId = `a${sample}`;
      await send("PreToolUse", {
        agent_id: agentId,
        tool_name: "Read",
        tool_input: { file_path: prompt.split(" ")[1] },
      });
      await time("Served hook before any tool call", () => shell("git status"));
      await time(
        "Served hook that checks a worker",
        () => send("SubagentStop", { agent_id: agentId, last_assistant_message: REPLY }),
      );
      await time(
        "Served hook that records a worker and serves",
        () => send("WorkerReturned", { prompt, turn: { agentId, reason: "answer", answer: REPLY } }),
      );
      await time("Served Stop hook", () => send("Stop", {}));
      await send("UserPromptSubmit", { prompt: "Revise" });
      // This is refused unless the hook did record its worker.
      prompt = JSON.parse(ours.run([...rig.maestro, ...choosing(MID_GATE, "revise")]).stdout).prompt;
    }
  } finally {
    await client.close();
  }
  for (const [name, samples] of Object.entries(times)) {
    const ms = median(samples);
    const met = ms <= 5 && (referenceMs === undefined ? undefined : referenceMs >= 10 * ms);
    yield { name, ms, referenceMs, target: { text: "5 ms, and 10x faster", met } };
  }
}

type Step = (verb: "complete" | "gate_record", step: string) => Promise<unknown>;

/** The median of `complete`, going round a loop or, in a wide run, from branch to branch. */
async function timeSteps(take: Step, isWide: boolean): Promise<number> {
  const times: number[] = [];
  for (const sample of range(60)) {
    times.push(await timeInProcess(1, () => take("complete", isWide ? `all[b${sample}]/work` : MID_WORKER)));
    if (!isWide) await take("gate_record", MID_GATE);
  }
  return median(times);
}

export async function* benchResident(rig: Rig): AsyncGenerator<Row> {
  for (const isWide of [false, true]) {
    const size = isWide ? ", 1,000 live steps" : "";
    const files = isWide ? { ...wide(1_000), "maestro.config.yaml": "limits:\n  wave: 1000\n" } : pack();
    const calls = isWide ? [INIT, ["next", ...SLUG]] : toMidRun();

    using served = twins(isWide ? { ...rig, reference: undefined } : rig, files, calls);
    const client = new Client({ name: "bench", version: "1" });
    const [command, ...args] = [...rig.maestro, "mcp"];
    await client.connect(new StdioClientTransport({ command, args, cwd: served.ours.root }));
    const ms = await timeSteps(async (name, step) => {
      const input = name === "complete" ? { outputs: REPLY } : { option: "revise" };
      const result = await client.callTool({ name, arguments: { slug: "bench", step, ...input } });
      if (result.isError) throw new Error(JSON.stringify(result.content));
    }, isWide).finally(() => client.close());
    const row = { name: `\`complete\` over MCP${size}`, ms };
    yield isWide ? row : fasterBy({ ...row, referenceMs: referenceCall(rig, served) }, 10);

    using imported = twins({ ...rig, reference: undefined }, files, calls);
    const driver = new Driver(new Project(imported.ours.root), "bench");
    const take: Step = (verb, step) =>
      driver.report(
        verb === "complete"
          ? { type: "complete", step, outputs: { verdict: "pass" }, via: "lead" }
          : { type: "decide", step, option: "revise", via: "lead" },
      );
    yield { name: `\`driver.report\`${size}`, ms: await timeSteps(take, isWide) };
  }
}

/** A lead reads the action, retypes its prompt, reads the worker's last line and types the report. */
export function benchBytes(rig: Rig): string[][] {
  const rows = [[
    "Instruction",
    "Maestro: action",
    "Maestro: whole step",
    "Reference: action",
    "Reference: whole step",
    "Target",
  ]];
  for (const size of [200, 2_000, 20_000]) {
    const node = worker("s0", {
      instruction: "word ".repeat(size / 5).trim(),
      artifact: "docs/design/notes.md",
    });
    using run = twins(rig, { ...chain(1), "main.yaml": toYaml({ nodes: [node] }) });
    const cost = (project: Scratch, program: string[]): number[] => {
      const line = project.run([...program, "next", ...SLUG]).stdout;
      const { prompt, token } = JSON.parse(line);
      const report = ["maestro", ...completing("s0"), ...token ? ["--token", token] : []].join(" ");
      return [line.length, line.length + prompt.length + REPLY.length + report.length];
    };
    const [action, step] = cost(run.ours, rig.maestro);
    const theirs = rig.reference ? cost(run.reference, rig.reference) : ["", ""];
    const verdict = `600 and 800 at most: ${action <= 600 && step <= 800 ? "met" : "**missed**"}`;
    rows.push([`${size.toLocaleString("en")} bytes`, action, step, ...theirs, verdict].map(String));
  }
  return rows;
}
