import { waitForMove } from "../../engine/runtime/wait.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { printAction } from "../brief.ts";
import { nextOptions } from "../flag_values.ts";

export async function wait(call: Call): Promise<void> {
  const driver = await call.driver();
  printAction(
    call,
    await waitForMove(driver, {
      ...nextOptions(call, driver),
      seconds: call.number("timeout"),
      signal: call.signal,
    }),
  );
}
