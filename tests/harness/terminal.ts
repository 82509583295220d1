// A program on a pseudo-terminal of a tmux server that belongs to one test.
import type { ClientHome } from "../support/clients.ts";

const PATIENCE_MS = Number(Deno.env.get("MAESTRO_TEST_PATIENCE_MS") ?? 120_000);
/** More than this is a loop. */
const MAX_CALLS = 200;
/** Clients drop keys that come faster than a person's, and those that come as a dialog opens. */
const KEY_GAP_MS = 300;
/** A slow client still shows a prompt that it has taken a key for, and a second key would answer the next dialog. */
const REPEAT_KEY_MS = 3_000;

/** Claude Code's auto mode has its actions checked by the model's server. A mock has no such check, so a person approves. */
const ROUTINE_KEYS: [RegExp, string][] = [
  [/enter to stay in auto mode/, "Enter"],
  [/Auto mode c\w*n't check.*needs your approval.*❯ No/s, "Down"],
  [/Auto mode c\w*n't check.*needs your approval.*❯ (?:1\. )?Yes/s, "Enter"],
  // By default, Copilot and Gemini ask before each edit and command.
  [/Do you want to (?:run|create|edit|add|allow).*❯ \d\. Yes/s, "Enter"],
  [/● 1\. (?:Allow once|Acknowledge and Enable)/, "Enter"],
];

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

/** Use with `await using`. */
export async function inTerminal(
  home: Pick<ClientHome, "run" | "path"> & Partial<ClientHome>,
  ...argv: string[]
) {
  const tmux = async (...args: string[]) =>
    (await home.run("tmux", "-S", `${home.path}/tmux`, ...args)).stdout;
  const screen = () => tmux("capture-pane", "-p");
  const press = (key: string) => pause(KEY_GAP_MS).then(() => tmux("send-keys", key));
  /** Presses a key for the prompt, and gives the client time to take it away. */
  const dismiss = async (prompt: RegExp, key: string) => {
    await press(key);
    const deadline = Date.now() + REPEAT_KEY_MS;
    do await pause(KEY_GAP_MS); while (Date.now() < deadline && prompt.test(await screen()));
  };
  const sees = async (pattern: Pick<RegExp, "test" | "toString">) => {
    for (let deadline = Date.now() + PATIENCE_MS, calls = 0;; await pause(100)) {
      // On a loaded machine a run is slow, but not stuck while its client still calls Maestro.
      const made = Math.min(home.maestroCalls?.().length ?? 0, MAX_CALLS);
      if (made > calls) [deadline, calls] = [Date.now() + PATIENCE_MS, made];
      const shown = await screen();
      if (pattern.test(shown)) return;
      // Even a blank screen has lines.
      if (!shown) throw new Error(`${argv[0]} ended before it showed ${pattern}`);
      if (Date.now() > deadline) throw new Error(`Never saw ${pattern} in:\n${shown}`);
      const routine = ROUTINE_KEYS.find(([prompt]) => prompt.test(shown));
      if (routine) await dismiss(...routine);
    }
  };
  await tmux("new-session", "-d", "-x", "150", "-y", "60", ...argv);
  const pid = Number(await tmux("display-message", "-p", "#{pane_pid}"));
  return {
    pid,
    screen,
    /**
     * Waits for each pattern or promise, and presses each key, by tmux's name for it, or types it as words. Put a pattern after
     * every key: a busy client takes keys that arrive together for a paste.
     */
    async play(...script: (RegExp | string | Promise<unknown>)[]) {
      for (const step of script) {
        if (typeof step === "string") await press(step);
        else if (step instanceof RegExp) await sees(step);
        else {
          let isSettled = false;
          step.then(() => isSettled = true);
          await sees({ test: () => isSettled, toString: () => "what the test waits for" });
        }
      }
    },
    async [Symbol.asyncDispose]() {
      // A client that is told to hang up, and its hooks, go on writing to folders that are about to be removed.
      if (pid) await killWithChildren(pid);
      await tmux("kill-server");
    },
  };
}

export function inCodex(home: ClientHome, message: string) {
  // Without the setting, an Enter soon after quick typing counts as part of a paste.
  return inTerminal(
    home,
    "codex",
    "--dangerously-bypass-hook-trust",
    "--config=disable_paste_burst=true",
    message,
  );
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
