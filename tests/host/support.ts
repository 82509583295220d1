import { TestProject } from "../support/cli.ts";

/** Starts a child, an orphan and a process in a session of its own; lists them in `pids`; then waits. */
export const SPAWN_FAMILY = [
  "sleep 600 & echo $! >> pids",
  "(sleep 600 & echo $! >> pids)",
  "$(command -v setsid) sleep 600 & echo $! >> pids",
  "touch ready",
  "wait",
].join("; ");

export function isRunning(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^[^Z\s]/.test(new TextDecoder().decode(stdout).trim());
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !await condition();) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

export function untilExists(project, path) {
  return until(() => project.exists(path));
}

/** A project whose `flow.json` holds these nodes. */
export function projectWith(nodes, files = {}, top = {}) {
  return new TestProject({ "flow.json": JSON.stringify({ ...top, nodes }), ".maestro/.keep": "", ...files });
}

export function script(id, text, more = {}) {
  return { id, type: "script", run: ["sh", "-c", text], ...more };
}

export function stateOf(project, slug = "job") {
  return JSON.parse(project.read(`.maestro/runs/${slug}/state.yaml`));
}
