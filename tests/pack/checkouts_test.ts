// Where quick-change works, what its checkouts hold, and what becomes of its branch.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { refused } from "../support/driver.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { change, configWith, NOTES, repository, verdictOn } from "./change.ts";
import { Lead, packFiles, passingReview } from "./lead.ts";

for (const mode of ["worktree", "clone"]) {
  const test = (name, fn) => Deno.test(`${mode}: ${name}`, fn);
  const project = (command = "true", files = {}) => repository(command, files, { checkouts: { mode } });

  test("the checkout is outside the repository, finds its project, and goes when the branch is accepted", async () => {
    using folder = project();
    const settings = folder.read(".git/config");
    const lead = await change(folder, async ({ commit, worktree, prompt }) => {
      ok(worktree.startsWith(`${folder.checkouts}/`), worktree);
      ok(prompt.includes(`paths of code start at ${folder.path(worktree)}.`), prompt);
      // Linters read the ignore files of the folders above, too.
      ok(!folder.exists(`${folder.checkouts}/.gitignore`));
      const { stdout } = await folder.call(["next", "--peek"], { cwd: `${worktree}/.maestro/workflows` });
      equal(JSON.parse(stdout).step, "implement");
      return commit(NOTES);
    });
    equal((await lead.lead()).outputs.verdict, "verified");
    equal(folder.git("show", "change/job:notes.txt"), "one\ntwo");
    deepStrictEqual(
      [...Deno.readDirSync(folder.path(folder.checkouts))].filter(({ name }) => name[0] !== "."),
      [],
    );
    equal(folder.read(".git/config"), settings);
  });

  test("hooks that a tool generated, and a filter with its key in .git, work there", async () => {
    using folder = project("grep -q demo settings.ini", { ".gitattributes": "settings.ini filter=locker\n" });
    folder.write(".git/locker/key", "");
    folder.git(
      "config",
      "filter.locker.smudge",
      'test -f "$(git rev-parse --git-dir)/locker/key" && tr A-Z a-z',
    );
    folder.git("config", "filter.locker.clean", "tr a-z A-Z");
    folder.git("config", "filter.locker.required", "true");
    folder.write("settings.ini", "demo\n");
    folder.commit();
    folder.write(".husky/_/.gitignore", "*\n");
    folder.write(".husky/_/commit-msg", '#!/bin/sh\necho Hooked >> "$1"\n');
    Deno.chmodSync(folder.path(".husky/_/commit-msg"), 0o755);
    folder.git("config", "core.hooksPath", ".husky/_");
    match(await verdictOn(folder, NOTES), /Verified/);
    match(folder.git("log", "-1", "--format=%B", "change/job"), /Hooked/);

    folder.git("config", "filter.locker.smudge", "false");
    match(
      (await (await change(folder, NOTES, {}, "locked")).lead()).reason,
      /Cannot prepare a checkout.*filter/s,
    );
    equal(folder.git("branch", "--list", "change/locked"), "");
  });

  test("submodules are there with no network, and do not keep the checkout from going", async () => {
    using library = new TestProject({ "lib.txt": "lib\n" }).commit();
    using folder = project("test -e lib/lib.txt");
    folder.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
    folder.commit();
    let checkout;
    const lead = await change(folder, ({ commit, worktree }) => {
      equal(folder.read(`${checkout = worktree}/lib/lib.txt`), "lib\n");
      return commit(NOTES);
    });
    equal((await lead.lead()).outputs.verdict, "verified");
    ok(!folder.exists(checkout));
  });

  testNeeding("git-lfs", findProgram("git-lfs"), `${mode}: LFS files are whole, old and new`, async () => {
    using folder = project("grep -q old a.bin && grep -q new b.bin");
    folder.git("lfs", "install", "--local", "--skip-repo");
    folder.git("lfs", "track", "*.bin");
    folder.write("a.bin", "old data\n");
    folder.commit();
    match(await verdictOn(folder, { "b.bin": "new data\n" }), /Verified/);
    match(folder.git("show", "change/job:b.bin"), /^version https/);
  });

  test("what is uncommitted does not depend on the user's git config", async () => {
    using folder = project();
    folder.write(".git/mine", "*.draft\n");
    folder.git("config", "core.excludesFile", folder.path(".git/mine"));
    folder.git("config", "status.showUntrackedFiles", "no");
    let checkout;
    const lead = await change(folder, ({ commit, worktree }) => commit((checkout = worktree, NOTES)));
    await lead.lead("accept");
    folder.write(`${checkout}/idea.draft`, "Mine.\n");
    match((await lead.lead()).summary, /uncommitted changes \(idea\.draft\)/);
  });

  test("a fork works on a branch of its own, from where the original stood", async () => {
    using folder = project();
    const lead = await change(folder, { "first.txt": "" });
    await lead.lead("accept");
    const accepted = folder.git("rev-parse", "change/job");
    await folder.text("fork", "--slug", "job", "--as", "other", "--to", "implement");
    await folder.text("fork", "--slug", "job", "--as", "same");
    const fork = new Lead(folder, "other", {
      ...lead.parts,
      implement: ({ commit }) => commit({ "second.txt": "" }),
    });
    equal((await fork.lead()).outputs.branch, "change/other");
    equal(folder.git("diff", "--name-only", "main", "change/other"), "second.txt");
    const { outputs } = await new Lead(folder, "same", lead.parts).lead();
    deepStrictEqual([outputs.branch, outputs.commit], ["change/same", accepted]);
    equal((await lead.lead()).outputs.commit, accepted);
  });

  test("starting over starts from the base, and keeps the old work under another name", async () => {
    using folder = project();
    let checkout;
    await (await change(folder, ({ commit, worktree }) => commit((checkout = worktree, { "ads.txt": "" }))))
      .lead("accept");
    folder.write(`${checkout}/unsaved.txt`, "Mine.\n");
    const { stderr } = await folder.call([
      "init",
      "--slug",
      "job",
      "--workflow",
      "quick-change",
      "--input",
      "change=x",
      "--force",
    ]);
    const [, moved] = /kept on change\/job-old-1, and what was not committed in (\S+)/.exec(stderr);
    deepStrictEqual([
      folder.read(`${moved}/unsaved.txt`),
      folder.git("-C", moved, "branch", "--show-current"),
    ], ["Mine.\n", "change/job-old-1"]);
    await (await change(folder, NOTES)).lead();
    deepStrictEqual(
      ["change/job", "change/job-old-1"].map((name) => folder.git("diff", "--name-only", "main", name)),
      ["notes.txt", "ads.txt"],
    );
  });
}

Deno.test("a commit that a person adds to the branch reaches a clone, and is checked", async () => {
  using folder = repository("test ! -e broken", {}, { checkouts: { mode: "clone" } });
  const lead = await change(folder, NOTES);
  await lead.lead("accept");
  using theirs = new TestProject();
  folder.git("worktree", "add", "-q", theirs.path("w"), "change/job");
  theirs.write("w/broken", "");
  theirs.commit("w");
  await lead.decide("accept", "accept");
  match((await lead.lead("accept")).prompt, /FAILING/);
});

Deno.test("in a clone that lacks the branch, the run asks for it, and goes on once it is fetched", async () => {
  using folder = repository("true");
  const lead = await change(folder, NOTES);
  await lead.lead("accept");
  folder.commit();
  using mate = new TestProject();
  mate.git("clone", "-q", "--no-local", "--single-branch", folder.root, ".");
  const theirs = await new Lead(mate, "job", {
    ...lead.parts,
    implement: ({ commit }) => commit({ "more.txt": "" }),
  }).start("quick-change");
  await theirs.decide("accept", "revise", "More");
  match((await theirs.lead("implement")).prompt, /change\/job, which this clone .* lacks[^]*Push it first/);
  equal(mate.git("branch", "--list", "change/*"), "");
  // Nor will one that was pushed before the work was done.
  mate.git("update-ref", "refs/remotes/origin/change/job", "HEAD~1");
  await theirs.decide("implement", "retry");
  match((await theirs.lead("implement")).prompt, /Push it first/);
  mate.git("fetch", "-q", "origin", "change/job:refs/remotes/origin/change/job");
  await theirs.decide("implement", "retry");
  equal((await theirs.lead()).outputs.verdict, "verified");
  equal(mate.git("diff", "--name-only", "main...change/job"), "more.txt\nnotes.txt");
});

Deno.test("a project in a subfolder sees a change anywhere in its repository", async () => {
  const files = { ...packFiles(), ...configWith({ test: "test -e page.txt" }), "page.txt": "" };
  using outer = new TestProject({
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`apps/web/${path}`, text])),
    "libs/ui/button.txt": "a\n",
  }).commit();
  const folder = Object.assign(Object.create(outer), { root: outer.path("apps/web") });
  const lead = await change(folder, { "libs/ui/button.txt": "b\n" }, { review: passingReview });
  match((await lead.lead("accept")).prompt, /Verified[^]*1 file, \+1 -1/);
  await lead.lead();
  Deno.removeSync(`${outer.path(outer.checkouts)}+apps+web`, { recursive: true });
});

Deno.test("in place, the user's checkout is switched to the branch, and the verdict says where it was reached", async () => {
  using folder = repository("test -e deps", { ".gitignore": "deps\n" }, { checkouts: { mode: "in-place" } });
  folder.write("deps", "");
  folder.write("draft.txt", "Mine.\n");
  match(
    (await (await change(folder, NOTES, {}, "dirty")).lead()).reason,
    /Cannot work in place beside your changes to draft\.txt/,
  );
  Deno.removeSync(folder.path("draft.txt"));
  const edit = () => {
    folder.write("notes.txt", "two\n");
    folder.git("commit", "-qm", "Edit", "notes.txt");
    return {};
  };
  match(await verdictOn(folder, edit), /Verified in place[^]*In your own checkout/);
  deepStrictEqual([folder.git("branch", "--show-current"), folder.exists(folder.checkouts)], [
    "change/job",
    false,
  ]);
});

Deno.test("a feature that starts over with another request keeps the old one apart", async () => {
  using folder = repository("true");
  for (const feature of ["Saved searches", "Export invoices"]) {
    await folder.text(
      "init",
      "--slug",
      "f",
      "--workflow",
      "sdlc-main",
      "--input",
      `feature=${feature}`,
      "--force",
    );
    await folder.call(["run", "--slug", "f"]);
  }
  const requests = ["", "earlier/1/"].map((where) =>
    folder.read(`.maestro/runs/f/${where}requirement/request.md`)
  );
  deepStrictEqual(requests, ["Export invoices\n", "Saved searches\n"]);
});

/** A run that waits at `accept`, and a teammate who has added a commit to it and left it at `stop`. */
async function handedOver(mode, stop) {
  const folder = repository("true", {}, { checkouts: { mode } });
  const lead = await change(folder, NOTES);
  await lead.lead("accept");
  folder.commit();
  const mate = new TestProject();
  mate.git("clone", "-q", folder.root, ".");
  const theirs = await new Lead(mate, "job", {
    ...lead.parts,
    implement: ({ commit }) => commit({ "theirs.txt": "" }),
  }).start("quick-change");
  await theirs.decide("accept", "revise", "More");
  await theirs.lead("accept");
  if (stop === "implement") await theirs.decide("accept", "revise", "Still more");
  mate.commit();
  folder.git("remote", "add", "mate", mate.root);
  const pull = (...branches) => {
    folder.git("fetch", "-q", "mate", "main", ...branches);
    folder.git("merge", "-q", "mate/main");
  };
  lead.parts.implement = ({ commit }) => commit({ "last.txt": "" });
  const files = () => folder.git("diff", "--name-only", "main...change/job").split("\n");
  return {
    folder,
    lead,
    pull,
    files,
    [Symbol.dispose]: () => [folder, mate].forEach((one) => one[Symbol.dispose]()),
  };
}

for (const mode of ["worktree", "clone"]) {
  Deno.test(`${mode}: a run that is handed back goes on from the teammate's commits`, async () => {
    using run = await handedOver(mode, "accept");
    run.pull();
    await refused(run.lead.start("quick-change"), /which this clone .* lacks/);
    run.pull("change/job");
    await run.lead.start("quick-change");
    deepStrictEqual(run.files(), ["notes.txt", "theirs.txt"]);
    const { outputs } = await run.lead.lead();
    deepStrictEqual([outputs.commit, run.lead.count("verify/test")], [
      run.folder.git("rev-parse", "mate/change/job"),
      1,
    ]);
  });

  Deno.test(`${mode}: so does a worker, after a pull with no resume`, async () => {
    using run = await handedOver(mode, "implement");
    run.pull("change/job");
    equal((await run.lead.lead()).outputs.verdict, "verified");
    deepStrictEqual(run.files(), ["last.txt", "notes.txt", "theirs.txt"]);
  });
}

Deno.test("a handed-back branch that has moved here too is not guessed at, and a dropped commit stays out", async () => {
  using run = await handedOver("worktree", "accept");
  const { folder, lead } = run;
  const checkout = /^worktree (.*change-job.*)/m.exec(folder.git("worktree", "list", "--porcelain"))[1];
  folder.git("-C", checkout, "commit", "-q", "--allow-empty", "-m", "Mine");
  run.pull("change/job");
  await refused(lead.start("quick-change"), /has commits here, and other commits of this run on its remote/);

  folder.git("-C", checkout, "reset", "-q", "--hard", "mate/change/job");
  folder.git("-C", checkout, "reset", "-q", "--hard", "HEAD~1");
  await lead.start("quick-change");
  deepStrictEqual(run.files(), ["notes.txt"]);
});

Deno.test("a run that starts over does not take back the work that it had pushed", async () => {
  using folder = repository("true");
  const lead = await change(folder, NOTES);
  await lead.lead("accept");
  folder.git("update-ref", "refs/remotes/origin/change/job", "change/job");
  await lead.start("quick-change", { change: "Another way" }, true);
  equal((await folder.json("next", "--slug", "job")).step, "implement");
  await lead.start("quick-change");
  equal(folder.git("diff", "--name-only", "main...change/job"), "");
});
