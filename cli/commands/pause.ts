import { pauseRun, resumeRun } from "../../engine/operations/pause.ts";
import type { Call } from "../../engine/runtime/command.ts";

export async function pause(call: Call): Promise<void> {
  const driver = await call.driver();
  const at = call.text("at");
  await pauseRun(driver, at);
  const what = at === undefined ? "is paused; work in flight can still be reported" : `will pause at "${at}"`;
  call.print(`Run "${driver.slug}" ${what}. Lift that with "maestro resume --slug ${driver.slug}".`);
}

export async function resume(call: Call): Promise<void> {
  const driver = await call.driver();
  const lifted = await resumeRun(driver);
  call.print(`Run "${driver.slug}" ${lifted ? "goes on at its lead's next call" : "was not paused"}.`);
}
