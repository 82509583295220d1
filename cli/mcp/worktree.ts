import { isDrivenIn, owningCheckout, type Project } from "../../engine/store/project.ts";
import { type Command, SLUG } from "../../engine/runtime/command.ts";
import type { Arguments } from "../flags.ts";
import { isOutOfReach, type Output, relaunch } from "../relaunch.ts";

/**
 * In a linked git worktree, the confined server cannot reach a run that the main checkout drives, and would move
 * the worktree's copy instead. The command line finds the right one, so it makes such a call, and this gives its exit code.
 */
export function callFromWorktree(
  { root }: Project,
  command: Command,
  { flags, positionals }: Arguments,
  output: Output,
): Promise<number> | undefined {
  const main = command.flags.slug === SLUG && owningCheckout(root);
  if (!main || isDrivenIn(root, flags.get("slug")?.[0]) || !isOutOfReach(main)) return undefined;
  const words = [...flags].flatMap(([name, values]) =>
    command.flags[name].type === "boolean" ? `--${name}` : values.map((value) => `--${name}=${value}`)
  );
  const args = [command.name, ...words, ...positionals.length ? ["--", ...positionals] : []];
  return relaunch(root, { args, output });
}
