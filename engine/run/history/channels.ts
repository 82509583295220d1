import type { Reporter } from "../state.ts";

const CHANNELS: Record<Reporter, string> = {
  lead: "relayed by the lead",
  hook: "captured by a hook",
  mcp: "through an MCP form",
  ui: "in the builder",
  tty: "at a terminal",
  engine: "run by Maestro",
};

export function describeChannel(via: Reporter): string {
  return CHANNELS[via];
}
