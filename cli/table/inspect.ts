import type { Command } from "../command.ts";

export const INSPECT_COMMANDS: Command[] = [];
