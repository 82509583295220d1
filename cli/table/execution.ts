import type { Command } from "../command.ts";

export const EXECUTION_COMMANDS: Command[] = [];
