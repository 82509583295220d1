// What an installation adds to the requests of someone who does not use it.
import { equal } from "node:assert/strict";
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { TestProject } from "../support/cli.ts";
import { ClientHome } from "../support/clients.ts";
import { type Client, MockModel } from "../support/mock_model.ts";

export const STACKS = ["node,react,db", "all"];

/** For each of `STACKS`: the bytes of a client's first request where Maestro is installed, less those where it is not. */
export async function idleBytes(client: Client) {
  const { bytes: without } = await firstRequest(client);
  const added: number[] = [];
  for (const stacks of STACKS) {
    added.push((await firstRequest(client, [client, "--stack", stacks])).bytes - without);
  }
  return added;
}

/** @param install The arguments of `maestro install`, if that is to be run. */
export async function firstRequest(client: Client, install?: string[], files = {}) {
  using project = new TestProject({ "README.md": "A project", ...files });
  if (install) await project.text("install", ...install);
  project.commit();
  await using model = new MockModel(() => "Hello");
  using home = new ClientHome(project, model);
  const args = client === "claude" ? ["-p"] : ["exec", "--dangerously-bypass-hook-trust"];
  // Headless, Gemini drops the tools that it would ask about until a rule allows some use. At a terminal it has them all.
  const allTools = client === "gemini" ? ["--approval-mode=yolo"] : [];
  const hello = CHAT_CLIENTS[client]?.headless("Hello") ?? [...args, "Hello"];
  equal((await home.run(client, ...allTools, ...hello)).code, 0);
  return model.exchanges[0];
}
