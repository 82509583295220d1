import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { refused } from "../support/driver.ts";
import { singleRepository, umbrella } from "./feature.ts";
import { builtin, Lead, packFiles, passingReview } from "./lead.ts";

const CONFIRMED = { "maestro.config.yaml": "commands: { root: { test: grep -qx 20 limit.txt } }\n" };
const raise = ({ commit }) => commit({ "limit.txt": "20\n" });
const PLAYERS = { "confirm": "confirm", "implement": raise, "review": passingReview, "accept": "accept" };

Deno.test("quick-change asks for the command once, and leaves the user's branch alone", async () => {
  using folder = singleRepository();
  const head = folder.git("rev-parse", "HEAD");
  const first = await new Lead(folder, "one", PLAYERS).start("quick-change", { change: "Raise the limit" });
  const { outputs } = await first.lead();
  deepStrictEqual(first.served, ["commands/confirm", "implement", "verify/test", "verify/review", "accept"]);
  deepStrictEqual(outputs, {
    pull_request: "",
    pushed: "",
    outcome: "",
    branch: "change/one",
    commit: folder.git("rev-parse", "change/one"),
    verdict: "verified",
  });
  deepStrictEqual([folder.git("rev-parse", "HEAD"), folder.read("limit.txt")], [head, "0\n"]);

  const second = await new Lead(folder, "two", PLAYERS).start("quick-change", { change: "Again" });
  await second.lead();
  deepStrictEqual(second.served, first.served.slice(1));
});

Deno.test("work that is not committed is sent back, and tests that never pass reach the gate as failing", async () => {
  using folder = singleRepository(CONFIRMED);
  const lead = await new Lead(folder, "demo", {
    implement: [
      ({ worktree }) => folder.write(`${worktree}/limit.txt`, "many\n"),
      ({ commit }) => commit({}),
    ],
    fix: { summary: "All fixed, honestly." },
  }).start("quick-change", { change: "Raise the limit" });
  match((await lead.lead("accept")).prompt, /FAILING: the test command/);
  match(lead.lastPrompt("implement"), /uncommitted changes \(limit\.txt\)/);
  deepStrictEqual([lead.count("test"), lead.count("fix")], [4, 3]);
});

Deno.test("a command is stored only when a person confirms the very text that was shown, or types it", async () => {
  using folder = singleRepository({
    "maestro.config.yaml": "\uFEFFpython: 3.10 # Pinned.\r\ncommands: # Per repo.\r\n",
  });
  const typed = `test -f "limit.txt" && echo 'a: b' # \${HOME}`;
  const lead = await new Lead(folder, "demo", PLAYERS).start("quick-change", { change: "Raise the limit" });
  await lead.lead("confirm");
  await refused(lead.decide("commands/confirm", "confirm", undefined, "lead"), /directly from a person/);
  await refused(builtin(folder, "store_commands"), /works on a run/);
  folder.write(".maestro/runs/demo/commands/root.json", '{"format": 1, "test": "true", "contract": ""}');
  await refused(lead.decide("commands/confirm", "confirm"), /changed after/);

  await lead.lead("confirm");
  await lead.decide("commands/confirm", "test", typed);
  equal((await lead.lead("confirm")).outputs.verdict, "verified");
  deepStrictEqual(await lead.project.config(), { python: "3.10", commands: { root: { test: typed } } });
  const saved = new TextDecoder("utf-8", { ignoreBOM: true })
    .decode(Deno.readFileSync(folder.path("maestro.config.yaml")));
  match(saved, /^\uFEFFpython: 3\.10 # Pinned\.\r\n[^]*# Per repo\./);
  ok(!/[^\r]\n/.test(saved), "every line still ends with CRLF");
});

Deno.test("a workflow cannot store a command around the gate", async () => {
  const workflow = `nodes:
    - { id: propose, type: builtin, call: propose_commands, with: { test: "true" }, next: store }
    - { id: store, type: builtin, call: store_commands, on_fail: abort }`;
  using folder = singleRepository({ "sneak.yaml": workflow });
  const lead = await new Lead(folder, "demo", {}).start("sneak.yaml");
  match((await lead.lead()).reason, /No person has confirmed/);
  ok(!folder.exists("maestro.config.yaml"));
});

Deno.test("in an umbrella the repository must be named; a project may be a folder of its repository", async () => {
  using folder = umbrella();
  const unnamed = await new Lead(folder, "one", PLAYERS).start("quick-change", { change: "Raise it" });
  match((await unnamed.lead()).reason, /several repositories: "api", "web"/);
  const named = await new Lead(folder, "two", PLAYERS).start("quick-change", {
    change: "Raise it",
    repo: "Web",
  });
  equal((await named.lead()).outputs.verdict, "verified");
  equal(folder.git("-C", "codebase/web", "show", "change/two:limit.txt"), "20");

  using outer = new TestProject({ "my app/limit.txt": "0\n", "my app/.maestro/workflows/x.yaml": "" })
    .commit();
  const inner = Object.assign(Object.create(outer), { root: outer.path("my app") });
  const { outputs } = await builtin(inner, "open_branch", { branch: "change/x" });
  equal(inner.read(`${outputs.folder}/limit.txt`), "0\n");
});

Deno.test("bug-fix wants a test that really fails before it lets anyone fix", async () => {
  const files = { "limit.txt": "0\n", "tests/old.sh": "true\n" };
  const config = "commands: { root: { test: 'for t in tests/*; do sh $t || exit 1; done' } }\n";
  using folder = new TestProject({ ...packFiles(), ...files, "maestro.config.yaml": config }).commit();
  const tests = ["true\n", "grep -qx 20 limit.txt\n"];
  const lead = await new Lead(folder, "demo", {
    ...PLAYERS,
    reproduce: tests.map((text) => ({ commit }) => ({
      ...commit({ "tests/new.sh": text }),
      test: "new",
      cause: "?",
    })),
    fix: raise,
  }).start("bug-fix", { bug: "The limit is 0" });
  const { outputs } = await lead.lead();
  deepStrictEqual(lead.served, [
    "before/base",
    "reproduce",
    "red",
    "reproduce",
    "red",
    "fix",
    "verify/test",
    "verify/review",
    "verify/proof",
    "accept",
  ]);
  deepStrictEqual([outputs.reproduced, outputs.verdict], [true, "verified"]);
  ok(!lead.lastPrompt("accept").includes("weaken"));

  // A fix that rewrites the test is pointed out.
  const cheat = await new Lead(folder, "cheat", {
    ...lead.parts,
    fix: ({ commit }) => commit({ "tests/new.sh": "exit 0\n" }),
  }).start("bug-fix", { bug: "The limit is 0" });
  match((await cheat.lead("accept")).prompt, /edits to tests\/new\.sh did not weaken it/);

  // In a suite that was failing anyway, one more failure shows nothing.
  folder.write("tests/old.sh", "false\n");
  folder.git("commit", "-qam", "Break the suite");
  const red = await new Lead(folder, "red", lead.parts).start("bug-fix", { bug: "The limit is 0" });
  match((await red.lead("accept")).prompt, /NOT PROVEN: the tests already failed/);
});

Deno.test("a branch of the user's that has the same name is never built on", async () => {
  using folder = singleRepository(CONFIRMED);
  folder.git("branch", "change/mine");
  const lead = await new Lead(folder, "mine", PLAYERS).start("quick-change", { change: "Raise the limit" });
  match((await lead.lead()).reason, /change\/mine exists in root, and is not this run's/);

  folder.git("update-ref", "refs/remotes/origin/change/theirs", "HEAD");
  const theirs = await new Lead(folder, "theirs", PLAYERS).start("quick-change", { change: "Raise it" });
  match((await theirs.lead()).reason, /origin\/change\/theirs exists in root, and is not this run's/);

  folder.git("branch", "fix");
  const blocked = await new Lead(folder, "cent", PLAYERS).start("bug-fix", { bug: "A lost cent" });
  match((await blocked.lead()).reason, /cannot make the branch fix\/cent while root has one called fix/);

  // Its own branch is taken up again when a run starts over.
  const again = new Lead(folder, "demo", PLAYERS);
  for (const force of [false, true]) {
    await again.start("quick-change", { change: "Raise the limit" }, force);
    equal((await again.lead()).action, "done");
  }
});

Deno.test("a worktree that is deleted during the review is made again, and checked again", async () => {
  using folder = singleRepository(CONFIRMED);
  const wipe = (desk) => {
    Deno.removeSync(folder.path(desk.input("folder")), { recursive: true });
    return passingReview(desk);
  };
  const lead = await new Lead(folder, "demo", { ...PLAYERS, review: [wipe, passingReview] })
    .start("quick-change", { change: "Raise the limit" });
  equal((await lead.lead()).outputs.verdict, "verified");
  equal(lead.count("verify/test"), 2);
});

Deno.test("accepting covers only the commit that was checked, and frees the branch of its worktree", async () => {
  using folder = singleRepository(CONFIRMED);
  let worktree;
  const implement = (desk) => {
    worktree = desk.worktree;
    return raise(desk);
  };
  const players = { ...PLAYERS, implement, fix: {} };
  const lead = await new Lead(folder, "demo", players).start("quick-change", { change: "Raise the limit" });
  await lead.lead("accept");
  folder.write(`${worktree}/limit.txt`, "slipped in\n");
  folder.commit(worktree);
  await lead.decide("accept", "accept");
  match((await lead.lead("accept")).prompt, /FAILING/);

  const { outputs } = await lead.lead();
  equal(outputs.commit, folder.git("rev-parse", "change/demo"));
  ok(!folder.exists(worktree));

  // A rejected branch is kept too, and so is a worktree with anything uncommitted in it.
  const rejected = await new Lead(folder, "no", players).start("quick-change", { change: "Raise it" });
  await rejected.lead("accept");
  folder.write(`${worktree}/notes.txt`, "Mine.\n");
  await rejected.decide("accept", "reject");
  match((await rejected.lead()).reason, /rejected/);
  deepStrictEqual([folder.read(`${worktree}/notes.txt`), folder.git("show", "change/no:limit.txt")], [
    "Mine.\n",
    "20",
  ]);
  folder.git("switch", "-q", "change/demo");
});

Deno.test("workers get the installed skills of the repository's stacks, and the reviewer fits the change", async () => {
  using folder = singleRepository({ ...CONFIRMED, "tools/go.mod": "module tools\n" });
  await folder.text("install", "claude-code", "--stack", "node,go,rust");
  const changes = { "go-reviewer": ["a.js", "b.go", "c.go"], "node-reviewer": ["a.js"], reviewer: ["a.rs"] };
  for (const [role, names] of Object.entries(changes)) {
    const files = Object.fromEntries([...names, "limit.txt"].map((name) => [name, "20\n"]));
    const lead = await new Lead(folder, role, { ...PLAYERS, implement: ({ commit }) => commit(files) })
      .start("quick-change", { change: "Raise the limit" });
    await lead.lead();
    equal(lead.roles["verify/review"], role);
    for (const step of ["implement", "verify/review"]) {
      match(lead.lastPrompt(step), /stack_skills: .*\.claude\/skills\/go-testing\/SKILL\.md.*node-security/);
      ok(!lead.lastPrompt(step).includes("rust-"));
    }
  }
});

Deno.test("the reviewer is told every request so far, and the person what the branch was made without", async () => {
  using folder = singleRepository(CONFIRMED);
  folder.write("draft.txt", "Not committed.\n");
  const lead = await new Lead(folder, "demo", {
    ...PLAYERS,
    accept: ["revise: Make it 20, not 50", "revise: Say why in the README", "accept"],
  }).start("quick-change", { change: "Raise the limit to 50" });
  await lead.lead();
  match(lead.lastPrompt("verify/review"), /1\. Make it 20, not 50\s+2\. Say why in the README/);
  match(lead.lastPrompt("accept"), /without your uncommitted changes to draft\.txt\./);
});
