import { builtinsOf } from "../../engine/builtins/catalog.ts";
import type { Builtins } from "../../engine/run/builtins/builtin.ts";
import { SDLC_PACK } from "../../workflows/builtins/pack.ts";

/** Those that the command line has, so that the page lints and walks a workflow as it does. */
export const BUILTINS: Builtins = builtinsOf([SDLC_PACK]);
