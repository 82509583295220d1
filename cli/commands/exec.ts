import { EXIT_INTERRUPTED } from "../../engine/host/process.ts";
import { interruptibly } from "../../engine/host/interrupt.ts";
import { execStep } from "../../engine/runtime/exec.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { nextOptions } from "../flag_values.ts";

export async function exec(call: Call): Promise<number | void> {
  const driver = await call.driver();
  const request = { step: call.text("step")!, token: call.text("token"), argv: call.positionals };
  const finished = await interruptibly((signal) =>
    execStep(driver, request, signal).then(
      () => true,
      (error) => signal.aborted ? false : Promise.reject(error),
    )
  );
  if (finished) return call.print(await driver.next(nextOptions(call, driver)));
  call.warn(`Interrupted. Nothing was recorded for "${request.step}"; the same command runs it again.`);
  return EXIT_INTERRUPTED;
}
