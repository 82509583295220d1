import type { BuiltinEntry } from "./builtin.ts";
import { CORE_BUILTINS } from "./core_catalog.ts";
import { MEMORY_BUILTINS } from "./memory_catalog.ts";
import { SDLC_BUILTINS } from "../../workflows/builtins/catalog.ts";
import { VALIDATOR_BUILTINS } from "../../workflows/builtins/validators/catalog.ts";

/** Every built-in, by the name that `call:` and `checks:` use. */
export const BUILTINS: Readonly<Record<string, BuiltinEntry>> = {
  ...CORE_BUILTINS,
  ...MEMORY_BUILTINS,
  ...VALIDATOR_BUILTINS,
  ...SDLC_BUILTINS,
};
