/**
 * `maestro mcp --hooks HARNESS`: hooks answered by one running process. It lists no tools, so no model is offered
 * the one that takes events, which records answers as the person's own.
 *
 * @module
 */
import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Values } from "../../engine/base/json.ts";
import type { Call } from "../../engine/runtime/command.ts";
import type { Driver } from "../../engine/runtime/driver.ts";
import { harnessNamed } from "../harnesses/all.ts";
import { answerHook, describeHookError } from "../hooks/answer.ts";
import { rootAround } from "../project.ts";
import { type Output, relaunch } from "../relaunch.ts";
import { VERSION } from "../version.ts";
import { serveStdio } from "./stdio.ts";

export async function serveHooks({ project, cwd }: Call, name: string): Promise<void> {
  const harness = harnessNamed(name)!;
  const drivers = new Map<string, Driver>();

  async function answer(payload: Values, output: Output): Promise<void> {
    const folder = harness.hooks.decode(payload)?.cwd ?? cwd;
    if (folder === cwd || rootAround(folder) === project.root) {
      return await answerHook(harness, payload, { project, cwd, output, drivers });
    }
    // The conversation has gone to a folder that this process may not read.
    await relaunch(folder, { args: ["hook", name], stdin: JSON.stringify(payload), output });
  }

  const server = new Server({ name: "maestro-hooks", version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    let [printed, warning] = ["", ""];
    const output: Output = { print: (text) => printed = text, warn: (text) => warning = text };
    await answer({ ...params.arguments } as Values, output)
      .catch((error) => output.warn(describeHookError(error)));
    // To a client, an error is a hook that failed: it says so, and carries on.
    return { content: [{ type: "text", text: printed || warning }], isError: !printed && warning !== "" };
  });
  await serveStdio(server);
}
