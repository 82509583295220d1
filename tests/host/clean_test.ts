import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { OWN_EMAIL } from "../../engine/host/checkouts/worktree.ts";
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
    deepEqual((await project.json("clean", "--json")).worktrees, [{ path, branch }]);
    deepEqual([project.exists(path), project.git("-C", repo, "branch", "--list", branch)], [false, ""]);
  });
}

Deno.test("clean leaves alone what is not a worktree", async () => {
  using project = projectWith([], { ".maestro/local/worktrees/stray/notes.txt": "mine" }).commit();
  match(await project.text("clean"), /Kept .*stray: it is not a git worktree/);
  equal(project.read(".maestro/local/worktrees/stray/notes.txt"), "mine");
});

Deno.test("a run that ends names the worktrees that hold work, and leaves the others to clean", async () => {
  const isolated = (id, next) => ({ id, instruction: id, isolate: "worktree", next });
  const options = [{ id: "go", label: "Go", to: "end" }, { id: "stop", label: "Stop", to: "abort" }];
  const gate = { id: "ask", type: "gate", prompt: "Go?", options };
  using project = projectWith([isolated("look", "build"), isolated("build", "ask"), gate]).commit();
  const paths = {};
  for (const slug of ["go", "stop"]) {
    await project.json("init", "--slug", slug, "--workflow", "flow.json");
    await project.json("next", "--slug", slug);
    await project.json("complete", "--slug", slug, "--step", "look");
    const { look, build } = JSON.parse(project.read(`.maestro/runs/${slug}/state.yaml`)).steps;
    paths[slug] = [look.worktree.path, build.worktree.path];
    project.write(`${build.worktree.path}/b.txt`, slug);
    project.commit(build.worktree.path);
    await project.json("complete", "--slug", slug, "--step", "build");
    const { stdout } = await project.call(["gate-record", "--slug", slug, "--step", "ask", "--option", slug]);
    const { summary, reason } = JSON.parse(stdout);
    const kept = `Kept ${build.worktree.path} (maestro/${slug}/build): 1 commit is not merged into main`;
    deepEqual((summary ?? reason).match(/^Kept.*/gm), [kept]);
    match(summary ?? reason, /"maestro clean" removes 1 worktree holding no work/);
  }
  const present = () => [...paths.go, ...paths.stop].map((path) => project.exists(path));
  deepEqual(present(), [true, true, true, true]);
  await project.text("clean");
  deepEqual(present(), [false, true, false, true]);

  project.git("-C", paths.stop[1], "worktree", "remove", ".");
  equal(project.git("show", "maestro/stop/build:b.txt"), "stop");
  doesNotMatch((await project.call(["next", "--slug", "stop"])).stdout, /Kept/);
});

const ISOLATED = { id: "build", instruction: "Build", isolate: "worktree", retries: 0, on_fail: "abort" };

/** Starts a run, and gives the worktree of one of its steps. */
async function worktreeOf(project, slug, step = "build") {
  await project.json("init", "--slug", slug, "--workflow", "flow.json");
  await project.json("next", "--slug", slug);
  return stateOf(project, slug).steps[step].worktree;
}

Deno.test("a worker's commit is work, though it was made in Maestro's name", async () => {
  using project = projectWith([ISOLATED]).commit();
  const { path, branch } = await worktreeOf(project, "job");
  project.write(`${path}/b.txt`, "work");
  project.git("-C", path, "add", "b.txt");
  const env = { GIT_COMMITTER_EMAIL: OWN_EMAIL };
  const args = ["-c", "user.name=Worker", "-c", `user.email=${OWN_EMAIL}`, "commit", "-qm", "Work"];
  new Deno.Command("git", { args, cwd: project.path(path), env }).outputSync();
  const { stdout } = await project.call(["fail", "--step", "build", "--reason", "Stuck"]);
  match(JSON.parse(stdout).reason, /Kept .*1 commit is not merged/);
  equal(project.git("show", `${branch}:b.txt`), "work");
});

Deno.test("a run ends though another is damaged, whose worktree stays", async () => {
  using project = projectWith([ISOLATED]).commit();
  const { path } = await worktreeOf(project, "other");
  const journal = ".maestro/local/.git/store/runs/other/journal.jsonl";
  project.write(journal, `<<<<<<< HEAD\n${project.read(journal)}`);
  await worktreeOf(project, "job");
  equal((await project.json("complete", "--slug", "job", "--step", "build")).action, "done");
  match(await project.text("clean"), /Kept .*other-build.*journal/);
  equal(project.exists(path), true);
});
