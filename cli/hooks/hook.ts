import { own } from "../../engine/base/json.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { HARNESS_NAMES } from "../harnesses/names.ts";
import { safeVerbs } from "../serving.ts";
import { answerHook, describeHookError } from "./answer.ts";

/** Answers one firing. Whatever goes wrong, the harness carries on: no exit code here is one that blocks it. */
export async function hook(call: Call): Promise<number | void> {
  const harness = own<Harness>(HARNESSES, call.positionals[0]);
  if (!harness || call.interactive) {
    call.warn(`error: A harness runs "maestro hook ${HARNESS_NAMES.join("|")}", with its event on stdin`);
    call.warn('Set that up with "maestro install"');
    return 1;
  }
  const { project, cwd } = call;
  const { sessionFolderVariable } = harness.hooks;
  const sessionFolder = sessionFolderVariable && Deno.env.get(sessionFolderVariable);
  try {
    await answerHook(harness, JSON.parse(readStdin()), {
      project,
      cwd,
      output: call,
      sessionFolder,
      safeVerbs: () => safeVerbs(call),
    });
  } catch (error) {
    call.warn(describeHookError(error));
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
