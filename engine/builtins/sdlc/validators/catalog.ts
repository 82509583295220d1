import type { BuiltinEntry } from "../../builtin.ts";

export const VALIDATOR_BUILTINS: Record<string, BuiltinEntry> = {};
