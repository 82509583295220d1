// What an installation adds to the requests of someone who does not use it.
import { equal } from "node:assert/strict";
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { TestProject } from "../support/cli.ts";
import { ClientHome } from "../support/clients.ts";
import { type Client, MockModel } from "../support/mock_model.ts";

/** The bytes of a client's first request, in a repository that has Maestro, less those in one that has not. */
export async function idleBytes(client: Client, stacks: string) {
  const bytes = async (isInstalled: boolean) => {
    using project = new TestProject({ "README.md": "A project" });
    if (isInstalled) await project.text("install", client, "--stack", stacks);
    project.commit();
    await using model = new MockModel(() => "Hello");
    using home = new ClientHome(project, model);
    const args = client === "claude" ? ["-p"] : ["exec", "--dangerously-bypass-hook-trust"];
    // Headless, Gemini drops the tools that it would ask about until a rule allows some use. At a terminal it has them all.
    const allTools = client === "gemini" ? ["--approval-mode=yolo"] : [];
    const hello = CHAT_CLIENTS[client]?.headless("Hello") ?? [...args, "Hello"];
    equal((await home.run(client, ...allTools, ...hello)).code, 0);
    return model.exchanges[0].bytes;
  };
  return await bytes(true) - await bytes(false);
}
