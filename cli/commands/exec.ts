import { EXIT_INTERRUPTED } from "../../engine/host/process.ts";
import { interruptibly } from "../../engine/host/interrupt.ts";
import { execStep, RUN_OUTSIDE } from "../../engine/runtime/exec.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { needsFreeHands } from "../../engine/run/tasks/launch.ts";
import { untilRunEnds } from "../../engine/runtime/run_end.ts";
import { printAction } from "../brief.ts";
import { addressOf, nextOptions } from "../flag_values.ts";

export async function exec(call: Call): Promise<number | void> {
  const driver = await call.driver();
  const confined = isConfined(driver.project.root);
  const request = { ...await addressOf(call, driver), argv: call.positionals, confined };
  if (
    confined && await driver.read((run) => run.cursors.has(request.step) && needsFreeHands(run, request.step))
  ) {
    throw new MaestroError(
      "setup",
      `Step "${request.step}" cannot run inside the harness's sandbox, which keeps it from .git, the home folder and the network`,
      `Nothing was run or recorded. ${RUN_OUTSIDE}`,
    );
  }
  const finished = await interruptibly((signal) =>
    untilRunEnds(driver, signal, (wanted) => execStep(driver, request, wanted)).then(
      () => true,
      (error) => signal.aborted ? false : Promise.reject(error),
    )
  );
  if (finished) return printAction(call, await driver.next({ ...nextOptions(call, driver), confined }));
  call.warn(`Interrupted. Nothing was recorded for "${request.step}"; the same command runs it again.`);
  return EXIT_INTERRUPTED;
}

/**
 * Whether this call runs inside a harness's own sandbox, where git cannot make a worktree and no second sandbox
 * can start. Such a sandbox is known by what it does: it makes `.git` read-only.
 */
function isConfined(root: string): boolean {
  try {
    Deno.openSync(Deno.statSync(`${root}/.git`).isFile ? `${root}/.git` : `${root}/.git/HEAD`, {
      write: true,
    }).close();
    return false;
  } catch (error) {
    // A mount says EROFS, and macOS EPERM. A file that is merely someone else's says EACCES.
    return /\(os error (?:30|1)\)/.test(String(error));
  }
}
