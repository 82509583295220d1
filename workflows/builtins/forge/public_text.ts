import { type BuiltinContext, mask, namesCredential } from "../../../engine/pack.ts";

const SHORTEST_CREDENTIAL = 6;

/** Text that is about to leave this machine, without the run's secrets or the project's location. */
export function publicText({ root, run }: BuiltinContext, text: string): string {
  const credentials = Object.entries(Deno.env.toObject())
    .filter(([name, value]) => namesCredential(name) && value.length >= SHORTEST_CREDENTIAL)
    .map(([name, value]) => [`env.${name}`, value]);
  return mask({ ...Object.fromEntries(credentials), ...run?.state.local?.secrets }, text).replaceAll(
    `${root}/`,
    "",
  );
}
