/**
 * What Maestro costs a lead, and someone who does not use it, counted in what the real clients sent to a mock model.
 *
 * @module
 */
import { fileURLToPath } from "node:url";

/** The rig belongs to the tests, which carry no types, so it runs in a process of its own. */
const RIG = fileURLToPath(import.meta.resolve("../../tests/harness/lead_cost.ts"));

/**
 * The lines of one table. It needs `unshare`, tmux and the clients under `$MAESTRO_CLIENTS`, and runs
 * `$MAESTRO_ENTRY` or `dist/main.js`.
 *
 * @throws {Error} If a client is missing or a run does not finish.
 */
export async function* benchClients(
  table: "lead" | "sdlc-bytes" | "quick-change" | "idle",
): AsyncGenerator<string[]> {
  const command = new Deno.Command(Deno.execPath(), { args: ["run", "-A", "--no-check", RIG, table] });
  const { success, stdout, stderr } = await command.output();
  if (!success) throw new Error(`Cannot measure the clients: ${new TextDecoder().decode(stderr)}`);
  for (const line of new TextDecoder().decode(stdout).trim().split("\n")) yield JSON.parse(line);
}
