import type { Command } from "../command.ts";

export const UI_COMMANDS: Command[] = [];
