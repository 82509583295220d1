import type { BuiltinEntry } from "../builtin.ts";

export const SDLC_BUILTINS: Record<string, BuiltinEntry> = {};
