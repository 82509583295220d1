import type { BuiltinEntry } from "./builtin.ts";

export const MEMORY_BUILTINS: Record<string, BuiltinEntry> = {};
