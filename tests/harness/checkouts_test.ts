// After `install`, a worker that a real client runs in the project can work in its checkout.
import { equal } from "node:assert/strict";
import { projectWith, stateOf } from "../host/support.ts";
import { ClientHome, findClient } from "../support/clients.ts";
import { MockModel } from "../support/mock_model.ts";
import { shellCall } from "../support/mock_worker.ts";
import { testNeeding } from "../support/needs.ts";

async function checkoutFor(harness) {
  const project = projectWith([{ id: "build", instruction: "Build", isolate: "worktree" }]).commit();
  await project.text("install", harness, "--stack", "none", "--no-hooks", "--no-mcp");
  await project.json("init", "--slug", "job", "--workflow", "flow.json");
  await project.json("next");
  return { project, checkout: project.path(stateOf(project).steps.build.worktree.path) };
}

const once = (call) => ({ items }) => items.some(({ kind }) => kind === "call") ? "Done." : [call];

testNeeding(
  "codex",
  findClient("codex"),
  "Codex commits there, and still cannot write the user's .git",
  async () => {
    const { project, checkout } = await checkoutFor("codex");
    using _ = project;
    const commit = "git -c user.name=Worker -c user.email=w@example.com commit -q --allow-empty -m Built";
    await using model = new MockModel(
      once(shellCall("codex", `touch .git/mine; cd '${checkout}' && ${commit}`)),
    );
    using home = new ClientHome(project, model);
    await home.run("codex", "exec", "Work");
    await project.json("complete", "--step", "build");
    equal(project.git("log", "-1", "--format=%s", "maestro/job/build"), "Built");
    equal(project.exists(".git/mine"), false);
  },
);

testNeeding("claude", findClient("claude"), "Claude Code edits there without asking", async () => {
  const { project, checkout } = await checkoutFor("claude-code");
  using _ = project;
  await using model = new MockModel(
    once({ name: "Write", input: { file_path: `${checkout}/a.txt`, content: "a" } }),
  );
  using home = new ClientHome(project, model);
  await home.run("claude", "--print", "--permission-mode=acceptEdits", "Work");
  equal(Deno.readTextFileSync(`${checkout}/a.txt`), "a");
});
