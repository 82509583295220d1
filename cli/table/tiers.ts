import type { Command } from "../command.ts";

export const TIERS_COMMANDS: Command[] = [];
