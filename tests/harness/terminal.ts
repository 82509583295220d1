// A program on a pseudo-terminal of a tmux server that belongs to one test.
import type { ClientHome } from "../support/clients.ts";

const PATIENCE_MS = 120_000;
/** Clients drop keys that come faster than a person's, and those that come as a dialog opens. */
const KEY_GAP_MS = 300;

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

/** Use with `await using`. */
export async function inTerminal(home: Pick<ClientHome, "run" | "path">, ...argv: string[]) {
  const tmux = async (...args: string[]) =>
    (await home.run("tmux", "-S", `${home.path}/tmux`, ...args)).stdout;
  const screen = () => tmux("capture-pane", "-p");
  const sees = async (pattern: RegExp) => {
    for (const deadline = Date.now() + PATIENCE_MS; !pattern.test(await screen());) {
      if (Date.now() > deadline) throw new Error(`Never saw ${pattern} in:\n${await screen()}`);
      await pause(100);
    }
  };
  await tmux("new-session", "-d", "-x", "150", "-y", "60", ...argv);
  const pid = Number(await tmux("display-message", "-p", "#{pane_pid}"));
  return {
    screen,
    /**
     * Waits for each pattern, and presses each key, by tmux's name for it, or types it as words. Put a pattern after
     * every key: a busy client takes keys that arrive together for a paste.
     */
    async play(...script: (RegExp | string)[]) {
      for (const step of script) {
        if (typeof step === "string") await pause(KEY_GAP_MS).then(() => tmux("send-keys", step));
        else await sees(step);
      }
    },
    async [Symbol.asyncDispose]() {
      // A client that is told to hang up, and its hooks, go on writing to folders that are about to be removed.
      if (pid) await killWithChildren(pid);
      await tmux("kill-server");
    },
  };
}

async function killWithChildren(pid: number) {
  const { stdout } = await new Deno.Command("pgrep", { args: ["-P", String(pid)] }).output();
  try {
    Deno.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
  for (const child of new TextDecoder().decode(stdout).match(/\d+/g) ?? []) {
    await killWithChildren(Number(child));
  }
}
