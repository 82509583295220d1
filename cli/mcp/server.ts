/**
 * `maestro mcp`: the protocol over stdio.
 *
 * @module
 */
import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { Driver } from "../../engine/runtime/driver.ts";
import { isAsk } from "../../engine/run/actions.ts";
import { describeError, MaestroError } from "../../engine/base/errors.ts";
import { didYouMean } from "../../engine/base/suggest.ts";
import { runCommand } from "../call.ts";
import { readSlugs } from "../flags.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { onlyRun } from "../only_run.ts";
import { briefly, wantsBrief } from "../brief.ts";
import { takesAction } from "../serving.ts";
import { VERSION } from "../version.ts";
import { type Asker, askThroughClient } from "./elicit.ts";
import { serveHooks } from "./hook_server.ts";
import { serveStdio } from "./stdio.ts";
import { offeredTools } from "./tools.ts";
import { callFromWorktree } from "./worktree.ts";

const INSTRUCTIONS = 'Each tool is the maestro verb of that name; lead runs by the skill "maestro". ' +
  "Gates and interviews are put to the person in a form. Run a run_script action's command in the shell.";

/** A person may take days. This is the longest that a timer can be set for. */
const ANSWER_TIMEOUT_MS = 2 ** 31 - 1;

export function mcp(call: Call): Promise<void> {
  const harness = call.text("hooks");
  return harness ? serveHooks(call, harness) : serveVerbs(call);
}

async function serveVerbs({ project, commands }: Call): Promise<void> {
  const tools = offeredTools(await commands());
  const drivers = new Map<string, Driver>();
  const server = new Server({ name: "maestro", version: VERSION }, {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
  });

  async function callTool(
    name: string,
    input: Record<string, unknown>,
    signal: AbortSignal,
    asker?: Asker,
  ): Promise<CallToolResult> {
    const offered = tools.get(name);
    if (!offered) {
      throw new MaestroError("usage", `There is no tool "${name}"${didYouMean(name, [...tools.keys()])}`);
    }
    const { command } = offered;
    const args = offered.argumentsOf(input);
    await readSlugs(command, args);
    const { flags } = args;
    const printed: string[] = [];
    const remarks: string[] = [];
    const print = (line: string): void => void printed.push(line);
    const warn = (line: string): void => void remarks.push(line);
    const relayed = await callFromWorktree(project, command, args, { print, warn });
    const code = relayed ??
      await runCommand(command, args, { project, cwd: project.root, commands, print, warn, drivers, signal });

    if (asker && relayed === undefined && takesAction(command, flags) && isAsk(JSON.parse(printed[0]))) {
      const driver = drivers.get(flags.get("slug")?.[0] ?? await onlyRun(project))!;
      const brief = wantsBrief(flags);
      const options = { brief, serial: flags.has("serial"), inlinePrompts: flags.has("inline-prompts") };
      const { served, remark } = await askThroughClient(asker, driver, JSON.parse(printed[0]), options);
      printed[0] = JSON.stringify(brief && !remark ? briefly(served) : served);
      if (remark) remarks.push(remark);
    }
    return resultOf([printed.join("\n"), remarks.join("\n")], code !== 0);
  }

  server.setRequestHandler(
    ListToolsRequestSchema,
    () => ({ tools: [...tools.values()].map(({ tool }) => tool) }),
  );
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
    const asker: Asker | undefined = server.getClientCapabilities()?.elicitation?.form && {
      client: server.getClientVersion()?.name,
      // A form that fails, or comes back malformed, is one that nobody answered.
      elicit: (request) =>
        server.elicitInput(request, { signal, timeout: ANSWER_TIMEOUT_MS }).catch(() => ({
          action: "cancel",
        })),
    };
    return callTool(params.name, params.arguments ?? {}, signal, asker)
      .catch((error) => resultOf([describeError(error)], true));
  });

  await serveStdio(server);
}

function resultOf(texts: string[], isError: boolean): CallToolResult {
  return {
    content: texts.filter(Boolean).map((text) => ({ type: "text", text })),
    ...(isError && { isError }),
  };
}
