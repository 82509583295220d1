// A person at the dialogs of Copilot CLI, Gemini CLI or OpenCode.
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { inTerminal } from "./terminal.ts";

/** What shows that a question is open, and the option that takes words of one's own. */
const DIALOGS = {
  copilot: { open: "Copilot needs information", own: "Other \\(type your answer\\)" },
  gemini: { open: "Answer Questions", own: "Enter a custom value" },
  opencode: { open: "", own: "Type your own answer" },
};

/** Use with `await using`. */
export async function inChatClient({ home }, client: string, message: string) {
  const terminal = await inTerminal(home, client, ...CHAT_CLIENTS[client].interactive(message));
  const { open, own } = DIALOGS[client];

  async function pick(label: string) {
    if (client !== "copilot") {
      const option = new RegExp(`${open}.*\\b(\\d)\\. +${label}`, "s");
      return await terminal.play(option).then(terminal.screen).then((shown) =>
        terminal.play(option.exec(shown)![1])
      );
    }
    // Its options have no numbers.
    await terminal.play(new RegExp(`${open}.*^ +(?:❯ )?${label}`, "ms"));
    for (
      let marked;
      !new RegExp(`^${label}`).test(marked = /.*❯ ([^\n]*)/s.exec(await terminal.screen())![1]);
    ) {
      await terminal.play("Down", new RegExp(`^(?!.*❯ ${RegExp.escape(marked)})(?=.*${open})`, "s"));
    }
  }

  return Object.assign(terminal, {
    async chooses(label: string) {
      await pick(label);
      if (client === "copilot") await terminal.play("Enter");
    },
    /** Answers in words of one's own, in the dialog that shows `sign`. */
    async writes(sign: string, words: string) {
      await terminal.play(new RegExp(`${open}.*${sign}`, "s"));
      await pick(own);
      await terminal.play(words, new RegExp(words), "Enter");
    },
    async says(words: string) {
      await terminal.play(words, new RegExp(RegExp.escape(words.slice(0, 40))), "Enter");
    },
  });
}
