import type { Command } from "../command.ts";

export const HARNESS_COMMANDS: Command[] = [];
