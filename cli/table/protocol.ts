import type { Command } from "../command.ts";

export const PROTOCOL_COMMANDS: Command[] = [];
