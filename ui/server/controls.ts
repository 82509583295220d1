import { rebase } from "../../engine/operations/history/rebase.ts";
import { rewind } from "../../engine/operations/history/rewind.ts";
import { pauseRun, resumeRun } from "../../engine/operations/pause.ts";
import type { Driver } from "../../engine/runtime/driver.ts";
import type { Controlled, RunControl } from "../protocol.ts";

/** Does what the verb of the same name does. */
export async function control(driver: Driver, wish: RunControl): Promise<Controlled> {
  switch (wish.type) {
    case "pause":
      await pauseRun(driver);
      return { notes: [] };
    case "resume":
      await resumeRun(driver);
      return { notes: [] };
    case "cancel":
      await driver.transact((session) => session.apply(wish), { allowEdited: true });
      return { notes: [] };
    case "rewind":
      return { notes: (await rewind(driver, { step: wish.step })).left };
    case "rebase": {
      const effects = await rebase(driver, { dryRun: wish.dryRun });
      return { notes: effects.map(({ step, change, effect }) => `${step} was ${change}: ${effect}`) };
    }
  }
}
