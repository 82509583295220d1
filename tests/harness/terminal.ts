// A client in its interactive mode, on a pseudo-terminal of a tmux server that belongs to one test.
import type { ClientHome } from "../support/clients.ts";

const PATIENCE_MS = 120_000;

/** Use with `await using`. */
export async function inTerminal(home: ClientHome, ...argv: string[]) {
  const tmux = async (...args: string[]) =>
    (await home.run("tmux", "-S", `${home.path}/tmux`, ...args)).stdout;
  const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));
  const screen = () => tmux("capture-pane", "-p");
  await tmux("new-session", "-d", "-x", "150", "-y", "60", ...argv);
  const pid = Number(await tmux("display-message", "-p", "#{pane_pid}"));
  return {
    screen,
    async sees(pattern: RegExp) {
      for (const deadline = Date.now() + PATIENCE_MS; !pattern.test(await screen()); await pause(100)) {
        if (Date.now() > deadline) throw new Error(`Never saw ${pattern} in:\n${await screen()}`);
      }
    },
    /** Presses keys, by tmux's names for them, or types words. A dialog ignores keys that come at once. */
    async press(...keys: string[]) {
      for (const key of keys) {
        await pause(600);
        await tmux("send-keys", key);
      }
    },
    async [Symbol.asyncDispose]() {
      // A client that is told to hang up goes on writing to its home, which is about to be removed.
      if (pid) Deno.kill(pid, "SIGKILL");
      await tmux("kill-server");
    },
  };
}
