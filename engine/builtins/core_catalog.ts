import type { BuiltinEntry } from "./builtin.ts";

export const CORE_BUILTINS: Record<string, BuiltinEntry> = {};
