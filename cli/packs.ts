// The packs that the command line hands to every project.
import type { Pack } from "../engine/pack.ts";
import { SDLC_PACK } from "../workflows/builtins/pack.ts";

export const PACKS: readonly Pack[] = [
  { ...SDLC_PACK, files: async () => (await import("../generated/pack.ts")).default },
];

export const STACKS: readonly string[] = PACKS.flatMap(({ stacks }) => stacks?.names ?? []);
