// Maestro's plugin for OpenCode. It lies in `.opencode/plugins/`, and OpenCode calls each of its exports.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Host, Plugin } from "./api.ts";
import { type Choices, configure } from "./config.ts";
import { eventHandlers } from "./events.ts";

export function Maestro(host: Host): Plugin {
  const choices: Choices = JSON.parse(readFileSync(new URL("../maestro.json", import.meta.url), "utf8"));
  const root = fileURLToPath(new URL("../..", import.meta.url));
  return { config: (config) => configure(config, choices, root), ...(choices.hooks && eventHandlers(host)) };
}
