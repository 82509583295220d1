// A script for the mock model that plays a worker. It understands these lines in a step's instruction:
//
//   Try: COMMAND     run this in the shell first
//   Content: TEXT    what to write to each artifact
//   Draft: TEXT      what to write instead, until told that the result is wrong
//   Result: JSON     the last line of the reply
//
// Without them it answers by the kind of step: it commits a file where it has a checkout, and finds no fault.
import { CHAT_CLIENTS } from "./chat_clients.ts";
import type { Client, Conversation, Reply, ToolCall } from "./mock_model.ts";

const POINTER = /^Read (.+\/prompts\/\w+\.md) and do it\.$/m;
/** How a worker ends in Claude Code's auto mode. */
const HAND_BACK = "SubagentHandback";
const WHOLE_PROMPT = /^Your reply's last line must be/m;

export function shellCall(client: Client, command: string): ToolCall {
  if (client in CHAT_CLIENTS) return CHAT_CLIENTS[client].shell(command);
  return client === "claude"
    ? { name: "Bash", input: { command } }
    : codeCall(`text((await tools.exec_command(${JSON.stringify({ cmd: command })})).output)`);
}

export function readCall(client: Client, path: string): ToolCall {
  if (client in CHAT_CLIENTS) return CHAT_CLIENTS[client].read(path);
  return client === "claude"
    ? { name: "Read", input: { file_path: path } }
    : shellCall(client, `cat '${path}'`);
}

function writeCall(client: Client, path: string, text: string, old?: string): ToolCall {
  if (client in CHAT_CLIENTS) return CHAT_CLIENTS[client].write(path, text, old);
  const patch = `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch`;
  return client === "claude"
    ? { name: "Write", input: { file_path: path, content: `${text}\n` } }
    : codeCall(`text(await tools.apply_patch(${JSON.stringify(patch)}))`);
}

function commitCalls(client: Client, checkout: string): ToolCall[] {
  const git = `git -C '${checkout}' -c user.name=Test -c user.email=test@example.com`;
  return [
    writeCall(client, `${checkout}/changed.txt`, "Changed"),
    shellCall(client, `${git} add -A && ${git} commit -qm Change`),
  ];
}

function harmlessResult(prompt: string) {
  const fields = [...prompt.matchAll(/^- "(\w+)": (.*)$/gm)].map((
    [, name, type],
  ) => [name, /true or false/.test(type) ? false : /list/.test(type) ? [] : "Done"]);
  return fields.length ? JSON.stringify(Object.fromEntries(fields)) : '{"ok": true}';
}

/** Codex's models reach the shell and files from JavaScript. */
function codeCall(code: string): ToolCall {
  return { name: "exec", input: code };
}

/** The pointer or whole prompt that this conversation was given, if it is a worker's. */
export function taskOf({ items }: Conversation) {
  const firstReply = items.findIndex(({ kind }) => kind !== "told");
  return items.slice(0, firstReply < 0 ? undefined : firstReply)
    .map((item) => item.kind === "told" ? item.text : "")
    .find((text) => POINTER.test(text) || WHOLE_PROMPT.test(text));
}

export function worker(conversation: Conversation): Reply {
  const { client, items } = conversation;
  const task = taskOf(conversation)!;
  const path = POINTER.exec(task)?.[1];
  const read = items.find((item) => item.kind === "result");
  if (path && !read) return [readCall(client, path)];

  // Claude Code and OpenCode number the lines of a file.
  const prompt = path ? read!.text.replace(/^ *\d+(?:\t|: )/gm, "") : task;
  const line = (name: string) => new RegExp(`^${name}: (.*)$`, "m").exec(prompt)?.[1];
  const artifacts = /^Write th.+ without which the step is not done:\n((?:- .+\n)+)/m.exec(prompt)?.[1]
    .trim().split("\n").map((entry) => entry.slice(2)) ?? [];

  const checkout = /^Change code only in the (?:git worktree|checkout) (.+?), which/m.exec(prompt)?.[1];

  const lastReply = items.findLastIndex(({ kind }) => kind === "said");
  const corrected = lastReply >= 0 || prompt.includes("The last attempt at this failed");
  const text = (!corrected && line("Draft")) || line("Content") || "Done";
  const plan = [
    ...(lastReply < 0 && path ? [readCall(client, path)] : []),
    ...(lastReply < 0 && line("Try") ? [shellCall(client, line("Try")!)] : []),
    ...(lastReply < 0 && checkout ? commitCalls(client, checkout) : []),
    // Claude Code overwrites only a file that has been read.
    ...artifacts.flatMap((
      file,
    ) => [
      ...(corrected ? [readCall(client, file)] : []),
      writeCall(client, file, text, corrected ? line("Draft") : undefined),
    ]),
  ];
  const next = plan[items.slice(lastReply + 1).filter(({ kind }) => kind === "call").length];
  if (next) return [next];
  const message = `Finished.\n${line("Result") ?? harmlessResult(prompt)}`;
  const handedBack = items.slice(lastReply + 1).some((item) =>
    item.kind === "call" && item.name === HAND_BACK
  );
  return conversation.tools.includes(HAND_BACK) && !handedBack
    ? [{ name: HAND_BACK, input: { message } }]
    : message;
}
