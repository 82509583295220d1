// What needs no forge: conventions, references, defused text, and a remote that is only git.
import { deepStrictEqual, doesNotMatch, equal, match, ok, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { branchName, commitPattern } from "../../workflows/builtins/forge/conventions.ts";
import { inert, quoted } from "../../workflows/builtins/forge/markdown.ts";
import { parseReference } from "../../workflows/builtins/forge/references.ts";
import { parseAddress } from "../../workflows/builtins/forge/remotes.ts";
import { repository } from "../pack/change.ts";
import { players, singleRepository, sized, SLUG } from "../pack/feature.ts";
import { Lead } from "../pack/lead.ts";
import { addRemote, start } from "./players.ts";

const CHANGE = { change: "Add a note" };

Deno.test("remotes and references are read as people write them", () => {
  for (
    const url of [
      "git@Host.example:a/b.git",
      "ssh://git@host.example:2222/a/b",
      "https://me:x@host.example/a/b.git/",
    ]
  ) {
    deepStrictEqual(parseAddress(url), { host: "host.example", project: "a/b" }, url);
  }
  for (const url of ["/srv/a.git", "../a", "C:/code/a", "file:///srv/a.git"]) {
    equal(parseAddress(url), undefined, url);
  }
  for (const text of ["12", " #12\r\n", "Issue 12"]) {
    deepStrictEqual(parseReference(text, "issue"), { number: 12 });
  }
  deepStrictEqual(parseReference("Fix https://host.example/g/a/b/-/issues/12#note_3.", "issue"), {
    number: 12,
    address: { host: "host.example", project: "g/a/b" },
  });
  equal(parseReference("Make it #123", "issue"), undefined);
  equal(parseReference("https://host.example/a/b/pull/7/files", "pull").number, 7);
});

Deno.test("conventions name a branch with or without a ticket, and say what is wrong with them", () => {
  const name = (branch, ticket) =>
    branchName({ conventions: { branch } }, { kind: "fix", slug: "cent", ticket });
  deepStrictEqual(
    [
      name("{kind}/{ticket}-{slug}", "SHOP-7"),
      name("{kind}/{ticket}-{slug}", ""),
      name("{slug}_{ticket}", ""),
    ],
    ["fix/SHOP-7-cent", "fix/cent", "cent"],
  );
  throws(() => name("{user}/{slug}", ""), /conventions.branch .* has \{user\}/);
  ok(!commitPattern({ conventions: { commit: "^{ticket} " } }, "A.1").test("AB1 Fix"));
  throws(() => commitPattern({ conventions: { commit: "(" } }), /not a regular expression/);
});

Deno.test("text cannot leave its quote, forge a marker or run a quick action", () => {
  const pieces = fc.constantFrom("\n", "\r", " ", "`", "/merge", "<!--", "a", "fixes #1");
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join("")), (text) => {
      doesNotMatch(inert(text), /^\s*\/|<!--|\bfixes #/m);
      ok(quoted(text).split(/[\r\n]/).every((line) => line.startsWith(">")));
    }),
    { seed: 16 },
  );
});

Deno.test("accepting serves no command of the forge, and pushes nothing", async () => {
  using folder = repository("true");
  const remote = addRemote(folder);
  const lead = await start(folder, "quick-change", { ...CHANGE, ticket: "SHOP-7" }, { accept: "accept" });
  equal((await lead.lead()).action, "done");
  deepStrictEqual(lead.served, ["implement", "verify/test", "verify/review", "accept"]);
  equal(folder.git("-C", remote, "branch", "--format=%(refname:short)"), "main");
});

Deno.test("with no forge the branch is pushed and the rest is printed; another's branch is never touched", async () => {
  using folder = repository("true");
  const remote = addRemote(folder);
  const lead = await start(folder, "quick-change", {
    ...CHANGE,
    branch: "notes",
    ticket: "https://tracker.example/browse/SHOP-7",
  });
  await lead.lead("accept");
  const theirs = folder.git("-C", remote, "commit-tree", "-p", "main", "-m", "Theirs", "main^{tree}");
  folder.git("-C", remote, "branch", "notes", theirs);
  const gate = await lead.lead("merge_base");
  match(gate.prompt, /origin\/notes holds other work/);
  equal(folder.git("-C", remote, "rev-parse", "notes"), theirs);

  folder.git("-C", remote, "branch", "-m", "notes", "theirs");
  await lead.decide(gate.step, "retry");
  const { outputs } = await lead.lead();
  equal(folder.git("-C", remote, "rev-parse", "notes"), outputs.commit);
  match(
    outputs.outcome,
    /notes is pushed[^]*Title: feat: add a second note[^]*Ticket: SHOP-7[^]*Verified[^]*Next: git /,
  );
});

Deno.test("a commit that is added at the gate is not pushed on the strength of that decision", async () => {
  using folder = repository("true");
  const remote = addRemote(folder);
  const lead = await start(folder, "quick-change", CHANGE, { push_anyway: "stop" });
  await lead.lead("accept");
  const checkout = /worktree (.*)\n.*\nbranch refs\/heads\/change\/job/.exec(
    folder.git("worktree", "list", "--porcelain"),
  )[1];
  Deno.writeTextFileSync(`${checkout}/notes.txt`, "Slipped in.\n");
  folder.commit(checkout);
  equal((await lead.lead()).action, "failed");
  deepStrictEqual([lead.count("push_anyway"), folder.git("-C", remote, "branch", "--list", "change/*")], [
    1,
    "",
  ]);
});

Deno.test("a base that has gained only run records costs no second review, and one that gained code does", async () => {
  for (const [more, reviews] of [[{}, 1], [{ "other.txt": "New.\n" }, 2]]) {
    using folder = repository("true");
    const remote = addRemote(folder);
    const lead = await start(folder, "quick-change", CHANGE);
    await lead.lead("accept");
    for (const [path, text] of Object.entries(more)) folder.write(path, text);
    folder.write("maestro.config.yaml", `${folder.read("maestro.config.yaml")}\n# Confirmed.\n`);
    folder.git("add", ".maestro", "maestro.config.yaml", ...Object.keys(more));
    folder.git("commit", "-qm", "Share the run");
    folder.git("push", "-q");
    match(folder.git("show", "--name-only"), /\.maestro\/runs\/job\//);
    const { outputs } = await lead.lead();
    deepStrictEqual([lead.count("/review"), lead.count("/test")], [reviews, reviews]);
    equal(folder.git("-C", remote, "merge-base", "main", "change/job"), folder.git("rev-parse", "main"));
    match(outputs.outcome, /is pushed[^]*Verified/);
  }
});

Deno.test("run records that are added to the branch at the gate are not pushed on that decision", async () => {
  using folder = repository("true");
  addRemote(folder);
  const lead = await start(folder, "quick-change", CHANGE, { push_anyway: "stop" });
  await lead.lead("accept");
  const checkout = /worktree (.*)\n.*\nbranch refs\/heads\/change\/job/.exec(
    folder.git("worktree", "list", "--porcelain"),
  )[1];
  Deno.mkdirSync(checkout + "/.maestro/memory");
  Deno.writeTextFileSync(checkout + "/.maestro/memory/slip.md", "Slipped in.\n");
  folder.commit(checkout);
  equal((await lead.lead()).action, "failed");
  equal(lead.count("push_anyway"), 1);
});

Deno.test("the retrospective's docs go on the pushed branch, unless the living docs have uncommitted changes", async () => {
  for (const isClean of [true, false]) {
    using folder = singleRepository({ "docs/architecture.md": "# Parts\n" });
    const remote = addRemote(folder);
    if (!isClean) folder.write("docs/architecture.md", "# Parts, in draft\n");
    const usual = players(folder);
    const lead = await new Lead(folder, SLUG, {
      ...usual,
      "intake/brief": sized("small"),
      approve_release: "pull_request",
      "retrospect/learn": (desk) => {
        folder.write(desk.input("docs_folder") + "functional/searches.md", "Searches are saved.\n");
        return usual["retrospect/learn"](desk);
      },
    }).start("sdlc-main", { feature: "Saved searches" });
    const { outputs } = await lead.lead();
    const pushed = folder.git("-C", remote, "ls-tree", "-r", "--name-only", "feature/" + SLUG);
    equal(pushed.includes("docs/functional/searches.md"), isClean);
    equal(folder.exists("docs/functional/searches.md"), !isClean);
    equal(lead.count("recheck/review"), 0);
    const body = folder.read(".maestro/runs/" + SLUG + "/repos/root/pull-request.md");
    match(body, /Verified/);
    equal(/An agent updated the living docs/.test(body), isClean);
    match(outputs.note, isClean ? /^$/ : /Commit any changes in docs\/ yourself/);
  }
});
