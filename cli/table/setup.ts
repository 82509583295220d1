import type { Command } from "../command.ts";

export const SETUP_COMMANDS: Command[] = [];
