import { deepStrictEqual, equal, match, ok, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { withCommands } from "../../workflows/builtins/workspace/config_edit.ts";
import { pickNames } from "../../workflows/builtins/workspace/repos.ts";
import { parseConfig } from "../../engine/workflow/config.ts";
import { TestProject } from "../support/cli.ts";
import { refused } from "../support/driver.ts";
import { singleRepository } from "./feature.ts";
import { builtin, Lead, packFiles } from "./lead.ts";

/** An umbrella whose repositories are clones, each one commit behind its origin. */
function behind(names: string[]) {
  const folder = new TestProject({ ...packFiles(), ".gitignore": "codebase/\norigins/\n" }).commit();
  for (const name of names) {
    folder.write(`origins/${name}/file.txt`, "one\n");
    folder.commit(`origins/${name}`).git("clone", "-q", `origins/${name}`, `codebase/${name}`);
    advance(folder, `origins/${name}`, "two\n");
  }
  return folder;
}

function advance(folder: TestProject, repo: string, text: string) {
  folder.write(`${repo}/file.txt`, text);
  folder.commit(repo);
}

Deno.test("sync moves only what is clean and behind, and pins every repository", async () => {
  using folder = behind(["clean", "dirty", "forked", "gone"]);
  folder.write("codebase/dirty/file.txt", "mine\n");
  advance(folder, "codebase/forked", "mine\n");
  Deno.removeSync(folder.path("origins/gone"), { recursive: true });
  const lead = await new Lead(folder, "demo", { decide: "sync" }).start("workspace-sync");
  equal((await lead.lead()).action, "done");

  deepStrictEqual(lead.served, ["fetch", "decide", "apply"]);
  for (
    const concern of ["clean is behind", "dirty has uncommitted", "forked has diverged", "gone could not be"]
  ) {
    ok(lead.lastPrompt("decide").includes(concern), concern);
  }
  const texts = ["clean", "dirty", "forked", "gone"].map((name) => folder.read(`codebase/${name}/file.txt`));
  deepStrictEqual(texts, ["two\n", "mine\n", "mine\n", "one\n"]);
  const { commits } = JSON.parse(folder.read(".maestro/runs/demo/pinned-commits.json"));
  equal(commits.clean, folder.git("-C", "origins/clean", "rev-parse", "HEAD"));

  // What a person has seen is not asked again, but a new commit is.
  const plan = async () =>
    (await builtin(folder, "plan_sync", { slug: "demo", unreachable: ["gone"] })).outputs;
  equal((await plan()).attention, false);
  advance(folder, "codebase/clean", "three\n");
  match((await plan()).concerns, /clean is at \w+, but this feature is pinned to/);
  equal((await plan()).attention, true);
});

Deno.test("nothing is moved when a repository or the plan changed after the question", async () => {
  using folder = behind(["api", "web"]);
  const lead = await new Lead(folder, "demo", { decide: "sync", refused: "again" }).start("workspace-sync");
  await lead.lead("decide");
  folder.write("codebase/web/new.txt", "mine\n");
  match((await lead.lead("refused")).prompt, /web changed after the sync was planned/);
  equal(folder.read("codebase/api/file.txt"), "one\n");

  await lead.lead("decide");
  const plan = ".maestro/runs/demo/workspace-plan.json";
  folder.write(plan, folder.read(plan).replace('"dirty": true', '"dirty": false'));
  match((await lead.lead("refused")).prompt, /workspace-plan\.json has changed/);
  equal(folder.read("codebase/api/file.txt"), "one\n");
});

Deno.test("a map goes stale with the code, and not by being committed", async () => {
  using folder = singleRepository();
  const stale = async () => (await builtin(folder, "plan_maps")).outputs.stale;
  const [{ commit, since, map }] = await stale();
  equal(since, "");
  await refused(builtin(folder, "stamp_map", { commit }), /missing or empty/);
  folder.write(map, "\uFEFF# The map\r\n");
  await builtin(folder, "stamp_map", { commit });
  folder.commit();
  deepStrictEqual(await stale(), []);

  advance(folder, ".", "more\n");
  equal((await stale())[0].since, commit);
  await refused(builtin(folder, "stamp_map", { commit }), /changed while it was being mapped/);
  folder.write(map, folder.read(map).replace(commit, "0".repeat(40)));
  equal((await stale())[0].since, "");
});

Deno.test("build-knowledge makes lessons known at once, and starts watching the docs", async () => {
  using folder = singleRepository();
  const staleDocs = async () => (await builtin(folder, "plan_knowledge")).outputs.stale_count;
  equal(await staleDocs(), 0);
  const lessons = [{
    domain: "implementation",
    key: "cents",
    text: "Keep money in cents.",
    authoritative: true,
  }];
  const lead = await new Lead(folder, "know", {
    "refresh[0]/write": ({ write }) => write("# A map\n"),
    write: ({ write, input }) => {
      folder.write(input("lessons_file"), JSON.stringify({ format: 1, lessons }));
      return write("# Architecture\n");
    },
  }).start("build-knowledge");
  equal((await lead.lead()).action, "done");
  folder.commit();
  equal(await staleDocs(), 0);

  advance(folder, ".", "more\n");
  equal(await staleDocs(), 1);
  // A feature's retrospect does not vouch for what the docs had missed.
  const repos = [{ name: "root", commit: folder.git("rev-parse", "HEAD") }];
  await builtin(folder, "record_knowledge", { repos, only_current: true });
  equal(await staleDocs(), 1);

  const next = await new Lead(folder, "next", {
    confirm: "skip",
    implement: ({ commit }) => commit({ "limit.txt": "1\n" }),
    review: ({ write }) => ({ ...write("Fine.\n"), blocking: false }),
  }).start("quick-change", { change: "Add tax" });
  await next.lead("accept");
  match(next.lastPrompt("implement"), /Keep money in cents/);
});

Deno.test("commands are detected from what a repository declares, then from its stack", async () => {
  const script = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
  for (
    const [files, test, contract = ""] of [
      [
        { "package.json": script({ test: "jest", "test:contract": "pact" }), "pnpm-lock.yaml": "" },
        "pnpm install --frozen-lockfile && pnpm run test",
        "pnpm install --frozen-lockfile && pnpm run test:contract",
      ],
      [
        { "package.json": `\uFEFF${script({ test: "jest" }, { devDependencies: {} })}` },
        "npm install --no-package-lock && npm run test",
      ],
      [{ "package.json": script({ test: 'echo "Error: no test specified" && exit 1' }) }, ""],
      [
        { "go.mod": "module x", "Makefile": "build:\r\n\tgo build\r\ntest: build\r\n\tgo test\r\n" },
        "make test",
      ],
      [{ "go.mod": "module x", "Makefile": "test := yes\n" }, "go test ./..."],
      [{ "deno.jsonc": '{ // Ours.\n"tasks": { "test": "deno test -A" } }' }, "deno task test"],
      [
        { "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": 'name = "pytest"' },
        "uv sync --frozen && .venv/bin/python -m pytest",
      ],
      [{ "README.md": "Nothing here" }, ""],
    ]
  ) {
    using folder = new TestProject(files);
    const { outputs } = await builtin(folder, "propose_commands");
    deepStrictEqual([outputs.test, outputs.contract], [test, contract]);
  }
});

Deno.test("any command can be added to any config, and no comment or value is lost", () => {
  const usual = [
    "",
    "# Only a comment",
    "# Top.\nlist: [a,  b]   # Odd spacing.\nversion: 3.10",
    "---\nmodels:\n    default: x # Deep.\n\n# Tail.\n",
    "commands:\n    # The first.\n    web:\n        test: make # Fast.\n\n# Next.\nother: 1\n",
    "note: |\n  Some text\n",
  ];
  const unusual = [
    "{ a: 1 } # Flow.\n",
    "commands: {} # None.\n",
    "commands:\n  api: # Soon.\n",
    "--- # Empty.\n",
  ];
  const repos = fc.constantFrom("api", "my.repo", "007", "true", "my repo");
  const commands = fc.string({ unit: fc.constantFrom(..."a #:'\"\\\n${}é-"), minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(fc.constantFrom(...usual, ...unusual), repos, commands, (text, repo, test) => {
      const edited = withCommands(text, repo, { test });
      const before = parseConfig(text);
      deepStrictEqual(parseConfig(edited), { ...before, commands: { ...before.commands, [repo]: { test } } });
      for (const kept of text.match(usual.includes(text) ? /.+/g : /#.*/g) ?? []) {
        ok(edited.includes(kept), edited);
      }
    }),
    { seed: 6, numRuns: 300 },
  );
  throws(() => withCommands("commands: [make]\n", "api", { test: "x" }), /"commands" .* is not a mapping/);
});

Deno.test("repositories can be named as people type them", () => {
  const known = ["api", "Web App", "café"];
  deepStrictEqual(pickNames("web app,\r\n`API`", known), ["api", "Web App"]);
  deepStrictEqual(pickNames("codebase/api/ and cafe\u0301", known), ["api", "café"]);
  throws(() => pickNames("apj", known), /did you mean "api"/);
  throws(() => pickNames(" , ", known), /No repository was named/);
});

Deno.test("a design mentions a repository by its whole name, spaces and all", async () => {
  using folder = new TestProject({
    ".maestro/runs/x/hld.md": "The Bill API and `café.web` change; the bill of the webshop does not.\n",
    ...Object.fromEntries(["bill api", "café.web", "web"].map((name) => [`codebase/${name}/.git/HEAD`, "x"])),
  });
  equal((await builtin(folder, "list_llds", { slug: "x" })).outputs.suggested, "bill api, café.web");
});
