// When Maestro moves a checkout to another commit, its submodules go along.
import { deepStrictEqual, equal, match, ok, rejects } from "node:assert/strict";
import { relative } from "pathe";
import { addRemote, start } from "../forge/players.ts";
import { TestProject } from "../support/cli.ts";
import { change, NOTES, repository } from "./change.ts";
import { players, singleRepository, SLUG } from "./feature.ts";
import { Lead } from "./lead.ts";

const FROM_FOLDERS = ["-c", "protocol.file.allow=always"];
const ADD = [...FROM_FOLDERS, "submodule", "add", "-q"];

const stash = (folder, path) => folder.git("-C", path, "stash", "-q");

/** The ways in which an edit can be kept in a submodule. */
const WORK = { "an edit": () => {}, "a commit": (folder, path) => folder.commit(path), "a stash": stash };

/** Gives a project the submodules `lib` and `old`. Use with `using`. */
function addLibrary(folder) {
  const library = new TestProject({ "lib.txt": "one\n" }).commit();
  for (const path of ["lib", "old"]) folder.git(...ADD, library.root, path);
  folder.commit();
  return library;
}

/** Gives a project `outer` as a submodule, with submodules of its own. Use with `using`. */
function addNested(folder, outer) {
  const library = addLibrary(outer);
  folder.git(...ADD, outer.root, "outer");
  folder.git(...FROM_FOLDERS, "submodule", "update", "-q", "--init", "--recursive");
  folder.commit();
  return library;
}

/** Commits a newer `lib`, and `new` in place of `old`. */
function upgrade(folder, library) {
  library.write("lib.txt", "two\n");
  library.commit();
  folder.git("-C", "lib", "pull", "-q");
  folder.git("rm", "-q", "old");
  folder.git(...ADD, library.root, "new");
  folder.git("commit", "-qm", "Upgrade", "lib", "old", "new", ".gitmodules");
}

/** Leads a change to its gate, and then has someone else push to the run's branch what `theirs` commits. */
async function handBack(folder, theirs) {
  let checkout;
  const lead = await change(folder, ({ commit, worktree }) => (checkout = worktree, commit(NOTES)));
  await lead.lead("accept");
  folder.git("switch", "-q", "--detach", "change/job");
  theirs();
  folder.git("update-ref", "refs/remotes/mate/change/job", "HEAD");
  folder.git("switch", "-q", "main");
  return { checkout, resume: () => lead.start("quick-change") };
}

function stateOf(folder, checkout) {
  const read = (path) =>
    folder.exists(`${checkout}/${path}/lib.txt`) && folder.read(`${checkout}/${path}/lib.txt`);
  return [...["lib", "new", "old"].map(read), folder.git("-C", checkout, "status", "--porcelain")];
}

const UPGRADED = ["two\n", "two\n", false, ""];

for (const mode of ["worktree", "clone"]) {
  const project = () => repository("true", {}, { checkouts: { mode } });

  Deno.test(`${mode}: a branch that is handed back brings its submodules`, async () => {
    using folder = project();
    using library = addLibrary(folder);
    const { checkout, resume } = await handBack(folder, () => upgrade(folder, library));
    await resume();
    deepStrictEqual(stateOf(folder, checkout), UPGRADED);
  });

  Deno.test(`${mode}: a submodule that moves keeps its stash and its untracked files`, async () => {
    using folder = project();
    using library = addLibrary(folder);
    const { checkout, resume } = await handBack(folder, () => upgrade(folder, library));
    folder.write(`${checkout}/lib/lib.txt`, "mine\n");
    stash(folder, `${checkout}/lib`);
    folder.write(`${checkout}/lib/__pycache__/lib.pyc`, "");
    await resume();
    equal(folder.read(`${checkout}/lib/lib.txt`), "two\n");
    ok(folder.exists(`${checkout}/lib/__pycache__/lib.pyc`));
    equal(folder.git("-C", `${checkout}/lib`, "show", "stash:lib.txt"), "mine");
    equal(folder.git("-C", checkout, "diff", "--ignore-submodules=untracked"), "");
  });

  for (const path of ["lib", "old"]) {
    for (const [work, keep] of Object.entries(WORK)) {
      if (path === "lib" && work === "a stash") continue;
      Deno.test(`${mode}: ${work} in ${path} stops the move until it is out of the way`, async () => {
        using folder = project();
        using library = addLibrary(folder);
        const { checkout, resume } = await handBack(folder, () => upgrade(folder, library));
        const [inner, tip] = [`${checkout}/${path}`, folder.git("rev-parse", "change/job")];
        const pinned = folder.git("-C", inner, "rev-parse", "HEAD");
        folder.write(`${inner}/lib.txt`, "mine\n");
        keep(folder, inner);
        await rejects(resume, new RegExp(`the submodule \\S+/${path}\\b`));
        equal(folder.git("rev-parse", "change/job"), tip);
        if (work === "a stash") folder.git("-C", inner, "stash", "pop");
        equal(folder.read(`${inner}/lib.txt`), "mine\n");
        folder.git("-C", inner, "reset", "-q", "--hard", pinned);
        await resume();
        deepStrictEqual(stateOf(folder, checkout), UPGRADED);
      });
    }
  }

  Deno.test(`${mode}: a stash in a submodule, however deep, keeps its checkout`, async () => {
    using folder = project();
    using library = new TestProject({ "lib.txt": "one\n" }).commit();
    using _inner = addNested(folder, library);
    let inner;
    const lead = await change(folder, ({ commit, worktree }) => {
      folder.write(`${inner = `${worktree}/outer/lib`}/lib.txt`, "mine\n");
      stash(folder, inner);
      return commit(NOTES);
    });
    equal((await lead.lead()).outputs.verdict, "verified");
    equal(folder.git("-C", inner, "show", "stash:lib.txt"), "mine");
  });

  for (const conflicts of [false, true]) {
    const how = conflicts ? "by a worker, after a conflict," : "before the push";
    Deno.test(`${mode}: a base that is merged ${how} brings its submodules`, async () => {
      using folder = project();
      using library = addLibrary(folder);
      addRemote(folder);
      const resolve = ({ commit, worktree, input }) => {
        folder.git("-C", worktree, "merge", "--no-commit", "-Xours", input("merge"));
        return commit({});
      };
      const lead = await start(folder, "quick-change", { change: "Add a note" }, { resolve });
      await lead.lead("accept");
      upgrade(folder, library);
      if (conflicts) {
        folder.write("notes.txt", "one\nthree\n");
        folder.git("commit", "-qm", "Add another note", "notes.txt");
      }
      folder.git("push", "-q");
      const { outputs } = await lead.lead();
      equal(lead.count("resolve"), Number(conflicts));
      match(outputs.outcome, /is pushed[^]*Verified/);
      equal(folder.git("diff", "--name-only", "main", "change/job"), "notes.txt");
    });
  }
}

Deno.test("a submodule's commit that the user lacks comes from its remote, with the submodules in it", async () => {
  using folder = repository("true");
  using library = new TestProject({ "lib.txt": "one\n" }).commit();
  using inner = addNested(folder, library);
  const { checkout, resume } = await handBack(folder, () => {
    inner.write("lib.txt", "two\n");
    inner.commit();
    library.git("-C", "lib", "pull", "-q");
    library.commit();
    folder.git("update-index", "--cacheinfo", `160000,${library.git("rev-parse", "HEAD")},outer`);
    folder.git("commit", "-qm", "Upgrade");
  });
  await resume();
  equal(folder.read(`${checkout}/outer/lib/lib.txt`), "two\n");
  equal(folder.git("-C", checkout, "status", "--porcelain"), "");
});

Deno.test("a commit that a person adds to the branch brings its submodules to a clone", async () => {
  using folder = repository("true", {}, { checkouts: { mode: "clone" } });
  using library = addLibrary(folder);
  let checkout;
  const lead = await change(folder, ({ commit, worktree }) => (checkout = worktree, commit(NOTES)));
  await lead.lead("accept");
  folder.git("switch", "-q", "change/job");
  upgrade(folder, library);
  folder.git("switch", "-q", "main");
  await lead.start("quick-change");
  deepStrictEqual(stateOf(folder, checkout), UPGRADED);
});

Deno.test("QA tests a feature with the submodules that the feature names", async () => {
  using folder = singleRepository();
  using library = addLibrary(folder);
  library.write("lib.txt", "two\n");
  library.commit();
  folder.git("-C", "lib", "fetch", "-q");
  const parts = players(folder);
  let seen;
  const lead = await new Lead(folder, SLUG, {
    ...parts,
    "/implement": ({ commit, worktree }) => {
      folder.git("-C", `${worktree}/lib`, "checkout", "-q", library.git("rev-parse", "HEAD"));
      return commit({ "limit.txt": "20\n" });
    },
    "qa/automate": (desk) => {
      const [checkout] = folder.git("worktree", "list", "--porcelain").match(
        /(?<=^worktree ).*integration.*/m,
      );
      seen = stateOf(folder, relative(folder.root, checkout));
      return parts["qa/automate"](desk);
    },
  }).start("sdlc-main", { feature: "Let members save searches" });
  await lead.lead("qa/confirm");
  deepStrictEqual(seen, ["two\n", false, "one\n", ""]);
});
