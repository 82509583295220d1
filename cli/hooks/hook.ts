import { describeError } from "../../engine/base/errors.ts";
import { own, type Values } from "../../engine/base/json.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { Conversation } from "../../engine/store/conversations.ts";
import type { Project } from "../../engine/store/project.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";
import { openProject } from "../project.ts";
import { isOutOfReach, relaunch } from "../relaunch.ts";
import { checkoutToAsk } from "./checkout.ts";
import type { Hook } from "./firing.ts";
import { respond } from "./respond.ts";

/** Answers one firing. Whatever goes wrong, the harness carries on: no exit code here is one that blocks it. */
export async function hook(call: Call): Promise<number | void> {
  const harness = own<Harness>(HARNESSES, call.positionals[0]);
  if (!harness || call.interactive) {
    call.warn(`error: A harness runs "maestro hook ${HARNESS_NAMES.join("|")}", with its event on stdin`);
    call.warn('Set that up with "maestro install"');
    return 1;
  }
  try {
    await answer(call, harness, JSON.parse(readStdin()));
  } catch (error) {
    call.warn(`warning: Maestro's hook did nothing: ${describeError(error)}`);
  }
}

async function answer(call: Call, { name, hooks: adapter }: Harness, payload: Values): Promise<void> {
  const event = adapter.decode(payload);
  if (!event) return;
  const firedIn = (project: Project): Hook => {
    const drivers = new Map<string, Driver>();
    const driver = (slug: string): Driver =>
      drivers.get(slug) ?? drivers.set(slug, new Driver(project, slug)).get(slug)!;
    return { adapter, event, project, conversation: new Conversation(project, event.conversation), driver };
  };
  const main = checkoutToAsk(firedIn(call.project));
  if (main && isOutOfReach(main)) {
    const stdin = JSON.stringify({ cwd: call.cwd, ...payload });
    return void await relaunch(main, { args: ["hook", name], stdin, output: call });
  }
  const response = await respond(firedIn(main ? openProject(main) : call.project));
  const encoded = response && adapter.encode(response, payload);
  if (encoded) call.print(encoded);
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
