import type { Command } from "../command.ts";

export const PACK_COMMANDS: Command[] = [];
