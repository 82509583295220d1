// A person at the dialogs of Copilot CLI, Gemini CLI or OpenCode.
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { inTerminal } from "./terminal.ts";

/** What shows that a question is open, what marks the option in hand, and the option for words of one's own. */
const DIALOGS = {
  copilot: { open: "Copilot needs information", mark: "❯ ", own: "Other \\(type" },
  gemini: { open: "Answer Questions", mark: "● \\d\\. +", own: "Enter a custom value" },
  // It marks by colour alone.
  opencode: { open: "", own: "Type your own answer" },
};

/** Use with `await using`. */
export async function inChatClient({ home }, client: string, message: string) {
  const terminal = await inTerminal(home, client, ...CHAT_CLIENTS[client].interactive(message));
  const { open, mark, own } = DIALOGS[client];
  const marked = new RegExp(`${open}.*?${mark}(\\S+(?: \\S+)*)`, "s");
  const unmarked = (option: string) => new RegExp(`^(?!.*${open}.*${mark}${RegExp.escape(option)})`, "s");

  async function pressNumberOf(label: string) {
    const option = new RegExp(`.*\\b(\\d)\\. +${label}`, "s");
    await terminal.play(option);
    await terminal.play(option.exec(await terminal.screen())![1]);
  }

  async function moveTo(label: string) {
    // A list that scrolls may hide it.
    await terminal.play(new RegExp(`${open}.*(?:${label}|▼)`, "s"));
    for (let moves = 0; moves < 30; moves++) {
      const option = marked.exec(await terminal.screen())?.[1];
      if (option && new RegExp(`^${label}`).test(option)) return option;
      await terminal.play(...option ? ["Down", unmarked(option)] : [marked]);
    }
    throw new Error(`There is no option "${label}" in:\n${await terminal.screen()}`);
  }

  return Object.assign(terminal, {
    async chooses(label: string) {
      await (mark ? terminal.play("Enter", unmarked(await moveTo(label))) : pressNumberOf(label));
    },
    /** Answers in words of one's own, in the dialog that shows `sign`. */
    async writes(sign: string, words: string) {
      await terminal.play(new RegExp(`${open}.*${sign}`, "s"));
      await (mark ? moveTo(own) : pressNumberOf(own));
      await terminal.play(words, new RegExp(words), "Enter");
    },
  });
}
