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

const MOVES = {
  "is renamed": ["code/shop", "code/store", "code/store"],
  "goes to another folder": ["code/shop", "other/shop", "other/shop"],
  "moves with its parent": ["code", "work", "work/shop"],
};

for (const mode of ["worktree", "clone"]) {
  for (const [how, [from, to, root]] of Object.entries(MOVES)) {
    Deno.test(`a project that ${how} keeps its ${mode}, with the work and submodules in it`, async () => {
      using project = new TestProject({ "code/shop/a.txt": "a", "other/lib/b.txt": "b" });
      project.commit("code/shop").commit("other/lib");
      const add = ["-c", "protocol.file.allow=always", "submodule", "add", "-q", project.path("other/lib")];
      project.git("-C", "code/shop", ...add);
      project.commit("code/shop");
      const checkout = async (root) => {
        const site = { root: project.path(root), config: { checkouts: { mode } } };
        return `${root}/${(await ensureWorktree(site, REQUEST)).path}`;
      };
      project.write(`${await checkout("code/shop")}/draft.txt`, "unsaved");
      Deno.renameSync(project.path(from), project.path(to));
      const moved = await checkout(root);
      equal(project.git("-C", moved, "status", "--porcelain"), "?? draft.txt");
      equal(project.git("-C", `${moved}/lib`, "show", "HEAD:b.txt"), "b");
    });
  }
}

Deno.test("a copy of a project leaves the original's checkouts alone", async () => {
  using project = new TestProject({ "old/a.txt": "a" }).commit("old");
  const checkout = async (root) =>
    `${root}/${
      (await ensureWorktree({ root: project.path(root), config: { checkouts: { mode: "clone" } } }, REQUEST))
        .path
    }`;
  const original = await checkout("old");
  project.write(`${original}/draft.txt`, "unsaved");
  new Deno.Command("cp", { args: ["-R", "old", "copy"], cwd: project.root }).outputSync();
  equal(project.exists(`${await checkout("copy")}/draft.txt`), false);
  equal(project.read(`${original}/draft.txt`), "unsaved");
});
