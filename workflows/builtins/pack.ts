import type { Pack } from "../../engine/pack.ts";
import { DELIVERY_BUILTINS } from "./delivery/catalog.ts";
import { DESIGN_BUILTINS } from "./design/catalog.ts";
import { FORGE_BUILTINS } from "./forge/catalog.ts";
import { STACKS } from "./stack_names.ts";
import { VALIDATOR_BUILTINS } from "./validators/catalog.ts";
import { SDLC_VERBS } from "./verbs/table.ts";
import { WORKSPACE_BUILTINS } from "./workspace/catalog.ts";

/** The built-ins, verbs and stacks of the SDLC workflows. */
export const SDLC_PACK: Pack = {
  name: "sdlc",
  builtins: {
    ...VALIDATOR_BUILTINS,
    ...WORKSPACE_BUILTINS,
    ...DESIGN_BUILTINS,
    ...DELIVERY_BUILTINS,
    ...FORGE_BUILTINS,
  },
  verbs: SDLC_VERBS,
  stacks: { names: STACKS, detect: async (files) => (await import("./stacks.ts")).detectStacks(files) },
};
