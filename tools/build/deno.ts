import { describeError } from "../../engine/base/errors.ts";
import { REPO } from "./paths.ts";

/** Runs Deno in the checkout. Gives its output; what it says on stderr is shown only when it fails. */
export async function runDeno(args: string[], program = Deno.execPath(), env = {}): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, env, cwd: REPO }).output();
  if (!success) {
    throw new Error(
      `Cannot ${args[0]}: ${new TextDecoder().decode(stderr).split("Stack backtrace:")[0].trim()}`,
    );
  }
  return new TextDecoder().decode(stdout);
}

/** Prints what a task gives; if it fails, says why and ends the process. */
export async function reporting(task: () => Promise<string>): Promise<void> {
  try {
    console.log(await task());
  } catch (error) {
    console.error(describeError(error));
    Deno.exit(1);
  }
}
