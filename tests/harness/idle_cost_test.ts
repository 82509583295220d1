import { ok } from "node:assert/strict";
import { CHAT_CLIENTS } from "../support/chat_clients.ts";
import { firstRequest, idleBytes } from "./idle_cost.ts";
import { clientTests } from "./real_client.ts";

const testOn = clientTests(import.meta.url);

for (const client of ["claude", "codex", ...Object.keys(CHAT_CLIENTS)]) {
  testOn(client, "an installation adds at most 2,000 bytes to a request", async () => {
    const added = await idleBytes(client);
    ok(added.every((bytes) => bytes > 200 && bytes <= 2000), `${added} bytes`);
  });
}

testOn("gemini", "its listing has the project's own files, and no harness's copy of Maestro's", async () => {
  const own = [
    "src/a/b/c/deep.ts",
    ".maestro/workflows/ours.yaml",
    ".gemini/commands/greet.toml",
    ".agents/skills/deploy/steps.md",
  ];
  const files = {
    ...Object.fromEntries(own.map((path) => [path, ""])),
    ".geminiignore": "hidden.txt\n",
    "hidden.txt": "",
  };
  const { conversation } = await firstRequest(
    "gemini",
    ["gemini", "claude-code", "codex", "--stack", "all"],
    files,
  );
  const listing = JSON.stringify(conversation.items);
  for (const path of own) ok(listing.includes(`─${path.split("/").at(-1)}`), path);
  for (const name of ["hidden.txt", "SKILL.md", "quick-change.yaml", "reviewer.md"]) {
    ok(!listing.includes(name), name);
  }
});
