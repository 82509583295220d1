// When Maestro moves a checkout to another commit, its submodules go along.
import { deepStrictEqual, equal, match } from "node:assert/strict";
import { relative } from "pathe";
import { addRemote, start } from "../forge/players.ts";
import { TestProject } from "../support/cli.ts";
import { change, NOTES, repository } from "./change.ts";
import { players, singleRepository, SLUG } from "./feature.ts";
import { Lead } from "./lead.ts";

const ADD = ["-c", "protocol.file.allow=always", "submodule", "add", "-q"];

/** Gives a project the submodules `lib` and `old`. Use with `using`. */
function addLibrary(folder) {
  const library = new TestProject({ "lib.txt": "one\n" }).commit();
  for (const path of ["lib", "old"]) folder.git(...ADD, library.root, path);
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

function stateOf(folder, checkout) {
  const read = (path) =>
    folder.exists(`${checkout}/${path}/lib.txt`) && folder.read(`${checkout}/${path}/lib.txt`);
  return [...["lib", "new", "old"].map(read), folder.git("-C", checkout, "status", "--porcelain")];
}

const UPGRADED = ["two\n", "two\n", false, ""];

for (const mode of ["worktree", "clone"]) {
  const project = () => repository("true", {}, { checkouts: { mode } });

  /** What the checkout holds after someone else has pushed an upgrade to the run's branch. */
  const afterTheirUpgrade = async (meanwhile?) => {
    using folder = project();
    using library = addLibrary(folder);
    let checkout;
    const lead = await change(folder, ({ commit, worktree }) => (checkout = worktree, commit(NOTES)));
    await lead.lead("accept");
    meanwhile?.(folder, checkout);
    folder.git("switch", "-q", "--detach", "change/job");
    upgrade(folder, library);
    folder.git("update-ref", "refs/remotes/mate/change/job", "HEAD");
    folder.git("switch", "-q", "main");
    await lead.start("quick-change");
    return stateOf(folder, checkout);
  };

  Deno.test(`${mode}: a branch that is handed back brings its submodules`, async () => {
    deepStrictEqual(await afterTheirUpgrade(), UPGRADED);
  });

  Deno.test(`${mode}: a submodule with an edit or a commit of its own is left as it is`, async () => {
    const [lib, added, old] = await afterTheirUpgrade((folder, checkout) => {
      for (const path of ["lib", "old"]) folder.write(`${checkout}/${path}/lib.txt`, "mine\n");
      folder.commit(`${checkout}/old`);
    });
    deepStrictEqual([lib, added, old], ["mine\n", "two\n", "mine\n"]);
  });

  Deno.test(`${mode}: a base that is merged before the push brings its submodules`, async () => {
    using folder = project();
    using library = addLibrary(folder);
    addRemote(folder);
    const lead = await start(folder, "quick-change", { change: "Add a note" });
    await lead.lead("accept");
    upgrade(folder, library);
    folder.git("push", "-q");
    const { outputs } = await lead.lead();
    match(outputs.outcome, /is pushed[^]*Verified/);
    equal(folder.git("diff", "--name-only", "main", "change/job"), "notes.txt");
  });
}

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
