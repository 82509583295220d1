import { REPO } from "./paths.ts";

/** Runs Deno in the checkout. Its output is shown only when it fails, which also ends this process. */
export async function runDeno(args: string[], program = Deno.execPath(), env = {}): Promise<void> {
  const { success, stderr } = await new Deno.Command(program, { args, env, cwd: REPO }).output();
  if (success) return;
  console.error(`deno ${args[0]} failed:\n${new TextDecoder().decode(stderr)}`);
  Deno.exit(1);
}
