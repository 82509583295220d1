/**
 * What a worker step costs the lead, counted in what the real Claude Code client sent to the mock model.
 *
 * @module
 */
import { fileURLToPath } from "node:url";

export interface LeadCost {
  name: string;
  turnsPerStep: number;
  engineCallsPerStep: number;
  bytesPerStep: number;
}

/** The rig belongs to the tests, which carry no types, so it runs in a process of its own. */
const RIG = fileURLToPath(import.meta.resolve("../../tests/harness/lead_cost.ts"));

/**
 * Measures each set-up. It needs the client under `$MAESTRO_CLIENTS`, and runs `$MAESTRO_ENTRY` or `dist/main.js`.
 *
 * @throws {Error} If the client is missing or a run does not finish.
 */
export async function benchLead(): Promise<LeadCost[]> {
  const command = new Deno.Command(Deno.execPath(), { args: ["run", "-A", "--no-check", RIG] });
  const { success, stdout, stderr } = await command.output();
  if (!success) throw new Error(`Cannot measure the lead: ${new TextDecoder().decode(stderr)}`);
  return JSON.parse(new TextDecoder().decode(stdout));
}

if (import.meta.main) console.table(await benchLead());
