import type { Command } from "../command.ts";

export const TESTING_COMMANDS: Command[] = [];
