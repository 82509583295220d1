import type { BuiltinEntry } from "../../engine/builtins/builtin.ts";
import { DELIVERY_BUILTINS } from "./delivery/catalog.ts";
import { DESIGN_BUILTINS } from "./design/catalog.ts";
import { WORKSPACE_BUILTINS } from "./workspace/catalog.ts";

export const SDLC_BUILTINS: Record<string, BuiltinEntry> = {
  ...WORKSPACE_BUILTINS,
  ...DESIGN_BUILTINS,
  ...DELIVERY_BUILTINS,
};
