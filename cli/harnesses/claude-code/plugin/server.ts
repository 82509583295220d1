/**
 * The running Maestro that answers this session's hooks. A hook in the settings does nothing while the process that
 * `MAESTRO_HOOK_SERVER` names is alive, so those take over by themselves if it, or this plugin, is gone.
 *
 * @module
 */
import type { Values } from "../../../../engine/base/json.ts";
import type { Engine } from "./api.ts";

interface Reply {
  id: number;
  result?: { isError?: boolean; content: { text: string }[] };
}

/** A hook that records a result may run checks, built-ins and sandboxed scripts. */
const TIMEOUT_MS = 300_000;

/** Settles to the process, while it is up. */
let server: Promise<string | undefined> = Promise.resolve(undefined);
let isBusy = false;
let lastId = 0;
let unread = "";

export function startServer($: Engine): void {
  server = open($).catch(() => undefined);
}

export async function isServing(): Promise<boolean> {
  return await server !== undefined;
}

/** What a hook prints for this event. Nothing if the server is down. */
export async function askServer($: Engine, event: Values): Promise<Values | undefined> {
  const token = await server;
  if (token === undefined) return undefined;
  // Claude Code gives a hook ten seconds to wait for anything but a call of its own, so none waits its turn.
  if (isBusy) return await askNewProcess($, event);
  isBusy = true;
  const answer = await request($, token, event).finally(() => isBusy = false);
  if (answer) return answer;
  server = Promise.resolve(undefined);
  await $.env.set("MAESTRO_HOOK_SERVER", undefined);
  await $.process.close({ token }).catch(() => {});
}

export async function askNewProcess($: Engine, event: Values): Promise<Values> {
  const options = { stdin: JSON.stringify(event), env: await $.process.hookEnv(), timeoutMs: TIMEOUT_MS };
  return JSON.parse((await $.process.run(["maestro", "hook", "claude-code"], options)).stdout || "{}");
}

async function open($: Engine): Promise<string | undefined> {
  // A session that this one was started from may have set it.
  await $.env.set("MAESTRO_HOOK_SERVER", undefined);
  const argv = ["maestro", "mcp", "--hooks", "claude-code"];
  const { token, pid } = await $.process.open({ argv, env: await $.process.hookEnv() });
  if (!await request($, token, {})) return undefined;
  await $.env.set("MAESTRO_HOOK_SERVER", String(pid));
  return token;
}

/** Nothing if the server has ended, or failed at this. */
async function request($: Engine, token: string, event: Values): Promise<Values | undefined> {
  const id = ++lastId;
  const message = { jsonrpc: "2.0", id, method: "tools/call", params: { name: "hook", arguments: event } };
  try {
    await $.process.send({ token, text: `${JSON.stringify(message)}\n` });
    while (true) {
      const { stream, text = "", exit } = await $.process.read({ token });
      if (exit) return undefined;
      const lines = (unread + (stream === "stdout" ? text : "")).split("\n");
      unread = lines.pop()!;
      const reply = lines.map((line): Reply => JSON.parse(line)).find((reply) => reply.id === id);
      if (reply) {
        return reply.result?.isError === false ? JSON.parse(reply.result.content[0].text || "{}") : undefined;
      }
    }
  } catch {
    return undefined;
  }
}
