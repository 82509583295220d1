import type { Call } from "../../engine/runtime/command.ts";
import { describeWorktreesLeft } from "../../engine/runtime/worktrees.ts";

export async function cancel(call: Call): Promise<void> {
  const driver = await call.driver();
  const event = { type: "cancel", reason: call.text("reason") } as const;
  // The driver ends each child run that its parent stops waiting for.
  await driver.transact((session) => session.apply(event), { allowEdited: true });
  call.print(`Run "${driver.slug}" is cancelled. Its work is kept.${await describeWorktreesLeft(driver)}`);
}
