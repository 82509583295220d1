import type { Command } from "../command.ts";

export const HISTORY_COMMANDS: Command[] = [];
