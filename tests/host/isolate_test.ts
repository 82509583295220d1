// `isolate` on scripts and subworkflows, and steps that share a checkout.
import { deepEqual, equal, match } from "node:assert/strict";
import { projectWith, stateOf } from "./support.ts";

const RUN = ["run", "flow.json", "--slug", "job"];
const script = (id, text, more = {}) => ({ id, type: "script", run: ["sh", "-c", text], ...more });
const onBranch = { isolate: "worktree", inputs: { branch: "shared" } };

Deno.test("scripts that name one branch share its checkout; one that names a commit gets that alone", async () => {
  using project = projectWith([
    script("make", "touch made", { ...onBranch, cwd: "src", next: "see" }),
    script("see", "test -e src/made", { ...onBranch, next: "alone" }),
    script("alone", "test ! -e src/made && echo x > src/a.txt", {
      isolate: "worktree",
      inputs: { commit: "shared" },
    }),
  ], { "src/a.txt": "a" }).commit();
  await project.text(...RUN);
  const { make, alone } = stateOf(project).steps;
  deepEqual([project.exists("src/made"), project.exists(`${make.worktree.path}/src/made`)], [false, true]);
  deepEqual([alone.outputs.edited, project.read("src/a.txt")], [["src/a.txt"], "a"]);
});

Deno.test("the steps of an isolated subworkflow share one checkout, which its caller can cite", async () => {
  const child = {
    nodes: [script("make", "touch made", { next: "work" }), { id: "work", instruction: "Work" }],
  };
  using project = projectWith([
    { id: "build", type: "subworkflow", workflow: "child.json", isolate: "worktree", next: "after" },
    script("after", "true", { checks: [{ file_nonempty: { path: "${steps.build.worktree}/flow.json" } }] }),
  ], { "child.json": JSON.stringify(child) }).commit();
  await project.call(RUN);
  const { isolate, prompt } = await project.json("next", "--inline-prompts");
  const { path, branch } = stateOf(project).steps.build.worktree;
  deepEqual([isolate, branch, project.exists(`${path}/made`)], ["worktree", "maestro/job/build", true]);
  equal(/git worktree (.+?), which/.exec(prompt)[1], project.path(path));
  await project.json("complete", "--step", "build/work");
  await project.text("run", "--slug", "job");
});

Deno.test("workers that share a checkout take turns, and the others do not wait", async () => {
  const worker = (id, branch) => ({ id, instruction: "Work", isolate: "worktree", inputs: { branch } });
  using project = projectWith([{
    id: "all",
    type: "dag",
    steps: [worker("a", "x"), worker("b", "x"), worker("c", "y")],
  }]).commit();
  await project.json("init", "--slug", "job", "--workflow", "flow.json");
  deepEqual((await project.json("next")).agents.map(({ step }) => step), ["all/a", "all/c"]);
  equal((await project.json("complete", "--step", "all/c")).action, "wait");
  equal((await project.json("complete", "--step", "all/a")).step, "all/b");
});

Deno.test("a fork gets its own branch where the workflow names one, and starting over spares the user's", async () => {
  using project = projectWith([{ id: "a", instruction: "Work", ...onBranch }]).commit();
  project.git("branch", "shared");
  await project.json("init", "--slug", "job", "--workflow", "flow.json");
  await project.text("fork", "--slug", "job", "--as", "early");
  await project.json("next", "--slug", "job");
  await project.text("fork", "--slug", "job", "--as", "late");
  for (const slug of ["early", "late"]) {
    match(
      (await project.json("next", "--slug", slug, "--inline-prompts")).prompt,
      new RegExp(`branch shared-${slug}\\.`),
    );
  }
  await project.json("init", "--slug", "job", "--force");
  equal(project.git("branch", "--format=%(refname:short)"), "main\nshared\nshared-early\nshared-late");
});

Deno.test("a script's inputs need isolate, and a self-serve workflow may not isolate one", async () => {
  const isolated = { nodes: [script("a", "true", { sandbox: true, isolate: "worktree" })] };
  using project = projectWith([script("a", "true", { inputs: { branch: "x" } })], {
    ".workflows/mine.yaml": JSON.stringify(isolated),
  });
  for (
    const [file, said] of [["flow.json", /choose its checkout/], [
      ".workflows/mine.yaml",
      /cannot make a worktree/,
    ]]
  ) {
    const { stdout, stderr } = await project.call(["validate", file]);
    match(stdout + stderr, said);
  }
});

Deno.test("starting over sets aside the branches of child runs too", async () => {
  const commit =
    "test ! -e made && touch made && git add made && git -c user.name=T -c user.email=t@example.invalid commit -qm Made";
  const steps = [script("make", commit, { isolate: "worktree", inputs: { branch: "part" } })];
  using project = projectWith([{ id: "each", type: "map", over: ["a"], separate_runs: true, steps }])
    .commit();
  await project.text(...RUN);
  const first = project.git("rev-parse", "part");
  await project.text(...RUN, "--force");
  equal(project.git("rev-parse", "part-old-1"), first);
});
