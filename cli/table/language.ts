import type { Command } from "../command.ts";

export const LANGUAGE_COMMANDS: Command[] = [];
