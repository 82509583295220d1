import { MaestroError } from "../../engine/workflow/errors.ts";
import { resetAll } from "../../engine/operations/reset.ts";
import type { Call } from "../command.ts";
import { nextOptions } from "./steps.ts";

export async function reset(call: Call): Promise<void> {
  if (call.has("all") === call.has("step")) {
    throw new MaestroError("usage", "Say what to reset", "Give either --step STEP or --all");
  }
  const driver = await call.driver();
  if (call.has("all")) await resetAll(driver);
  else await driver.send({ type: "reset", steps: call.texts("step"), cascade: call.has("cascade") });
  call.print(await driver.next(nextOptions(call, driver)));
}
