import { Driver } from "../../engine/runtime/driver.ts";
import { Conversation } from "../../engine/store/conversations.ts";
import { type Project } from "../../engine/store/project.ts";
import { describeError } from "../../engine/base/errors.ts";
import { own } from "../../engine/base/json.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { callAgain, isOutOfReach } from "../relaunch.ts";
import { checkoutToAsk } from "./checkout.ts";
import { respondToClaudeCode } from "./claude_code.ts";
import { respondToCodex } from "./codex.ts";
import { respondToCursor } from "./cursor.ts";
import type { HookHarness } from "./registrations.ts";
import { encode, type Hook, type Payload, type Response } from "./wire.ts";
import { openProject } from "../project.ts";

const RESPONDERS: Record<HookHarness, (hook: Hook) => Response | Promise<Response>> = {
  "claude-code": respondToClaudeCode,
  codex: respondToCodex,
  cursor: respondToCursor,
};

/** Answers one firing. Whatever goes wrong, the harness carries on: no exit code here is one that blocks it. */
export async function hook(call: Call): Promise<number | void> {
  const { project, positionals } = call;
  const harness = positionals[0] as HookHarness;
  const respond = own(RESPONDERS, harness);
  if (!respond || call.interactive) {
    call.warn(
      `error: A harness runs "maestro hook ${Object.keys(RESPONDERS).join("|")}", with its event on stdin`,
    );
    call.warn('Set that up with "maestro install"');
    return 1;
  }
  try {
    const payload: Payload = JSON.parse(readStdin());
    const id = payload.conversation_id ?? payload.session_id;
    // Cursor runs Claude Code's hooks beside its own.
    if (!id || (harness !== "cursor" && payload.conversation_id)) return;
    const firedIn = (project: Project): Hook => {
      const drivers = new Map<string, Driver>();
      const driver = (slug: string): Driver =>
        drivers.get(slug) ?? drivers.set(slug, new Driver(project, slug)).get(slug)!;
      return { harness, payload, project, conversation: new Conversation(project, id), driver };
    };
    const main = checkoutToAsk(firedIn(project));
    if (main && isOutOfReach(main)) {
      const event = JSON.stringify({ cwd: call.cwd, ...payload });
      const { stdout, stderr } = await callAgain(main, ["hook", harness], event);
      if (stderr) call.warn(stderr);
      return stdout ? call.print(stdout) : undefined;
    }
    const fired = firedIn(main ? openProject(main) : project);
    const response = await respond(fired);
    if (response) call.print(encode(fired, response));
  } catch (error) {
    call.warn(`warning: Maestro's hook did nothing: ${describeError(error)}`);
  }
}

/** Streams would take longer to load than the rest of a hook takes to run. */
function readStdin(): string {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(64 * 1024);
  let text = "";
  for (let count; (count = Deno.stdin.readSync(buffer));) {
    text += decoder.decode(buffer.subarray(0, count), { stream: true });
  }
  return text;
}
