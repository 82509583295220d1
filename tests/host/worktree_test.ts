import { deepEqual, equal, notEqual, rejects } from "node:assert/strict";
import { git } from "../../engine/host/git.ts";
import { ensureWorktree } from "../../engine/host/checkouts/worktree.ts";
import { TestProject } from "../support/cli.ts";

const FILES = {
  "a.txt": "a\n",
  ".maestro/local/.gitignore": "*\n",
  ".maestro/runs/job/journal.jsonl": "{}\n",
};
const siteOf = ({ root }, config = {}) => ({ root, config });
const REQUEST = { repo: ".", branch: "maestro/job/build" };

Deno.test("a worktree starts from the named commit, and is reused with its work", async () => {
  using project = new TestProject(FILES).commit();
  const first = project.git("rev-parse", "HEAD");
  project.commit();
  const made = await ensureWorktree(siteOf(project), { ...REQUEST, base: "HEAD~1" });
  equal(made.base, first);
  project.write(`${made.path}/draft.txt`, "unsaved");
  project.commit();
  const again = await ensureWorktree(siteOf(project), REQUEST);
  deepEqual([again.path, again.base], [made.path, first]);
  equal(project.read(`${made.path}/draft.txt`), "unsaved");
});

Deno.test("run files are no dirt in a worktree, and stay out of its commits", async () => {
  using project = new TestProject(FILES).commit();
  const { path } = await ensureWorktree(siteOf(project), REQUEST);
  project.write(`${path}/.maestro/runs/job/journal.jsonl`, "changed\n");
  project.write(`${path}/.maestro/runs/job/notes.md`, "new\n");
  equal(project.git("-C", path, "status", "--porcelain"), "");
  project.write(`${path}/a.txt`, "b\n");
  project.commit(path);
  equal(project.git("diff", "--name-only", "HEAD", REQUEST.branch), "a.txt");
});

Deno.test("a deleted worktree, and one begun in another clone, come back with their commits", async () => {
  using project = new TestProject(FILES).commit();
  const made = await ensureWorktree(siteOf(project), REQUEST);
  project.write(`${made.path}/b.txt`, "work");
  project.commit(made.path);
  Deno.removeSync(project.path(made.path), { recursive: true });
  equal((await ensureWorktree(siteOf(project), made)).path, made.path);
  equal(project.read(`${made.path}/b.txt`), "work");

  using clone = new TestProject();
  clone.git("clone", "-q", project.root, ".");
  const there = await ensureWorktree(siteOf(clone), made);
  deepEqual([there.base, clone.read(`${there.path}/b.txt`)], [made.base, "work"]);
});

Deno.test("nested repositories get worktrees of their own, also at the same moment", async () => {
  using project = new TestProject({ "code/the api/a.txt": "api", "code/web/a.txt": "web" });
  project.commit("code/the api").commit("code/web");
  const [api, web, again] = await Promise.all(
    ["code/the api", "code/web", "./code/web/"].map((repo) =>
      ensureWorktree(siteOf(project), { ...REQUEST, repo })
    ),
  );
  notEqual(api.path, web.path);
  equal(again.path, web.path);
  equal(project.read(`${api.path}/a.txt`), "api");
});

Deno.test("git runs neither hooks nor a file monitor", async () => {
  using project = new TestProject(FILES).commit();
  project.write(".git/hooks/post-checkout", `#!/bin/sh\ntouch '${project.path("ran")}'\n`);
  Deno.chmodSync(project.path(".git/hooks/post-checkout"), 0o755);
  project.git("config", "core.fsmonitor", project.path(".git/hooks/post-checkout"));
  await ensureWorktree(siteOf(project), REQUEST);
  await git(project.root, ".", ["status"]);
  equal(project.exists("ran"), false);
  project.git("status");
  equal(project.exists("ran"), true);
});

Deno.test("a worktree that cannot be made says why", async () => {
  using project = new TestProject(FILES);
  const make = (change) => ensureWorktree(siteOf(project), { ...REQUEST, ...change });
  await rejects(make({}), /not a git repository/);
  project.commit();
  await rejects(make({ branch: "two words" }), /"two words" cannot name a git branch/);
  await rejects(make({ branch: "--force" }), /cannot name a git branch/);
  await rejects(make({ base: "v9" }), /has no commit "v9"/);
  await rejects(make({ branch: "main" }), /already (checked out|used)/);
});

Deno.test("a run of version 0.1 keeps its worktree inside the project, and gets it back there", async () => {
  using project = new TestProject(FILES).commit();
  const path = ".maestro/local/worktrees/maestro-job-build-b0ea74d9";
  project.git("worktree", "add", "-q", "-b", REQUEST.branch, path);
  equal((await ensureWorktree(siteOf(project), REQUEST)).path, path);
  Deno.removeSync(project.path(path), { recursive: true });
  equal((await ensureWorktree(siteOf(project), { ...REQUEST, earlier: path })).path, path);
  equal(project.read(`${path}/a.txt`), "a\n");
});

Deno.test("a project that is renamed takes its worktree along, with the work in it", async () => {
  using project = new TestProject({ "old/a.txt": "a" }).commit("old");
  const made = await ensureWorktree({ root: project.path("old"), config: {} }, REQUEST);
  project.write(`old/${made.path}/draft.txt`, "unsaved");
  Deno.renameSync(project.path("old"), project.path("new"));
  const { path } = await ensureWorktree({ root: project.path("new"), config: {} }, REQUEST);
  equal(project.git("-C", project.path(`new/${path}`), "status", "--porcelain"), "?? draft.txt");
});
