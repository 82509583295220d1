import { deepEqual, equal, match } from "node:assert/strict";
import { projectWith, stateOf } from "./support.ts";

for (const repo of [".", "code/api"]) {
  Deno.test(`clean removes a worktree of "${repo}" only once it is unused, clean and merged`, async () => {
    const step = { id: "build", instruction: "Build", isolate: "worktree", inputs: { repo_path: repo } };
    using project = projectWith([step], { [`${repo}/a.txt`]: "a" }).commit(repo);
    await project.json("init", "--slug", "job", "--workflow", "flow.json");
    await project.json("next");
    const { path, branch } = stateOf(project).steps.build.worktree;
    match(await project.text("clean"), /Kept .*the run "job" is still live/);

    await project.json("complete", "--step", "build");
    project.write(`${path}/b.txt`, "work");
    match(await project.text("clean"), /Kept .*uncommitted changes \(b\.txt\)/);
    project.commit(path);
    match(await project.text("clean"), /Kept .*1 commit is not merged into main/);

    project.git("-C", repo, "merge", "-q", branch);
    match(await project.text("clean", "--dry-run"), /^Would remove/);
    equal(project.exists(path), true);
    deepEqual(await project.json("clean", "--json"), { worktrees: [{ path, branch }] });
    deepEqual([project.exists(path), project.git("-C", repo, "branch", "--list", branch)], [false, ""]);
  });
}

Deno.test("clean leaves alone what is not a worktree", async () => {
  using project = projectWith([], { ".maestro/local/worktrees/stray/notes.txt": "mine" }).commit();
  match(await project.text("clean"), /Kept .*stray: it is not a git worktree/);
  equal(project.read(".maestro/local/worktrees/stray/notes.txt"), "mine");
});
