// The shipped quick-change, through a real client as a new user has it. The person takes each first option.
import { doesNotMatch, equal } from "node:assert/strict";
import { request } from "../support/mock_lead.ts";
import type { Client } from "../support/mock_model.ts";
import { inChatClient } from "./chat_terminal.ts";
import { installed, type Setup } from "./support.ts";
import { inCodex, inTerminal } from "./terminal.ts";

export const FILES = { "package.json": JSON.stringify({ scripts: { test: "test -f package.json" } }) };

/** Gives the rig once the run is done. Use with `await using`. */
export async function quickChange(client: Client, setup: Setup = {}) {
  const rig = await installed(client, undefined, { ...setup, files: FILES, input: "change=Greet" });
  try {
    // A new user has no rule for scripts, and in auto mode each then costs the lead a request.
    const { enabledPlugins } = JSON.parse(rig.project.read(".claude/settings.local.json"));
    const permissions = { allow: setup.allow ?? [] };
    rig.project.write(".claude/settings.local.json", JSON.stringify({ enabledPlugins, permissions }));
    rig.project.commit();
    await ({ claude: inClaudeCode, codex: inItsChat }[client] ?? inAnother)(rig, client, setup);
    equal((await rig.project.json("next", "--slug", "demo", "--peek")).action, "done");
    doesNotMatch(JSON.stringify(rig.leadItems()), /hooks are not running/);
    return rig;
  } catch (error) {
    await rig[Symbol.asyncDispose]();
    throw error;
  }
}

async function inClaudeCode({ home }, _client, { plugin = true }) {
  await using terminal = await inTerminal(home, "claude", request("claude", "quick-change"));
  await terminal.play(/❯ 1\. Use them/);
  if (plugin) doesNotMatch(await terminal.screen(), /Created \.maestro|"records":/);
  await terminal.play("1", /❯ 1\. Accept/, "1", /The run is done/);
  if (plugin) doesNotMatch(await terminal.screen(), /pull_request:/);
}

async function inAnother(rig, client) {
  await using person = await inChatClient(rig, client, request(client, "quick-change"));
  await person.chooses("Use them");
  if (client === "gemini") {
    await person.play(/Please type/);
    const command = rig.leadItems().at(-1).text.replace("Please type: ", "");
    // Enter would take the completion, which ends in a slash.
    const completion = `${command.split(" ").at(-1)}/`;
    await person.play(command, new RegExp(completion), "Escape", new RegExp(`^(?!.*${completion})`, "s"));
    await person.play(
      "Enter",
      /Do you trust.*● 1\. Yes/s,
      "Enter",
      /Successfully added/,
      "Go on.",
      /> Go on\./,
      "Enter",
    );
  }
  await person.chooses("Accept");
  await person.play(/The run is done/);
}

async function inItsChat({ home }) {
  await using terminal = await inCodex(home, request("codex", "quick-change"));
  for (const option of [/1\. Use them/, /1\. Accept/]) {
    await terminal.play(
      new RegExp(`^(?!.*esc to interrupt).*${option.source}`, "s"),
      "1",
      /› 1\s*\n─/,
      "Enter",
    );
  }
  await terminal.play(/The run is done/);
}
