// "Verified" is about one commit, alone, and the gate gives the evidence.
import { deepStrictEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { Driver } from "../../engine/runtime/driver.ts";
import { ranNoTests } from "../../workflows/builtins/delivery/empty_run.ts";
import { failureExcerpt } from "../../workflows/builtins/delivery/log_excerpt.ts";
import { filesLosingTests } from "../../workflows/builtins/delivery/lost_tests.ts";
import { changesOf } from "../../workflows/builtins/delivery/test_files.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { change, configWith, NOTES, repository, verdictOn } from "./change.ts";

const NOT_BROKEN = "test ! -e broken";

testNeeding(
  "node",
  findProgram("node"),
  "neither the user's packages nor the worker's leftovers are in reach",
  async () => {
    using folder = repository("node check.js", { ".gitignore": "node_modules\n", "check.js": "" });
    folder.write("node_modules/tiny/index.js", "");
    const said = await verdictOn(folder, ({ commit, worktree }) => {
      folder.write(`${worktree}/node_modules/tiny/index.js`, "");
      return commit({ "check.js": 'require("tiny")' });
    });
    match(
      said,
      /FAILING[^]*`node check\.js` exited with 1[^]*On the base the tests pass[^]*Cannot find module 'tiny'/,
    );
    match(said, /The whole log: \.maestro\/local\/.*\.log/);
  },
);

Deno.test("commands run with CI set, and variables that lead into the user's checkout lead into the commit's", async () => {
  using folder = repository('test "$CI" = true && tool', { "bin/tool": "#!/bin/sh\n" });
  Deno.chmodSync(folder.path("bin/tool"), 0o755);
  folder.commit();
  const env = { CI: "", PATH: `${folder.path("bin")}:${Deno.env.get("PATH")}` };
  for (
    const [slug, files, next] of [["sound", NOTES, "verify/review"], [
      "bad",
      { "bin/tool": "exit 1\n" },
      "verify/baseline/base",
    ]]
  ) {
    const lead = await change(folder, files, {}, slug);
    const driver = new Driver(lead.project, slug);
    const worktree = /git worktree (.+?), which/.exec((await driver.next({ inlinePrompts: true })).prompt)[1];
    for (const [path, text] of Object.entries(files)) Deno.writeTextFileSync(`${worktree}/${path}`, text);
    folder.commit(worktree);
    const { step, argv } = await folder.json(
      "complete",
      "--slug",
      slug,
      "--step",
      "implement",
      "--output",
      "summary=x",
    );
    const { stdout } = await folder.call(["exec", "--slug", slug, "--step", step, "--", ...argv], { env });
    equal(JSON.parse(stdout).step, next);
  }
});

testNeeding(
  "python3",
  findProgram("python3"),
  "Python imports the commit, though the user's checkout is installed as editable",
  async () => {
    const check =
      "import os, site; site.addsitedir(os.path.dirname(os.readlink('site'))); import till; assert till.N == 2";
    using folder = repository("PATH=$HOME/.venvs/till/bin:$PATH python3 -B check.py", {
      "pyproject.toml": '[project]\nname = "till"\n',
      "src/till/__init__.py": "N = 2\n",
      "check.py": check,
    });
    folder.write(".git/site/till.pth", folder.path("src"));
    Deno.symlinkSync(folder.path(".git/site/till.pth"), folder.path("site"));
    folder.commit();
    match(
      await verdictOn(folder, { "src/till/__init__.py": "N = 0\n" }),
      /FAILING[^]*On the base the tests pass/,
    );
  },
);

Deno.test("a command that is edited during a run is not used, and the next run asks about it", async () => {
  using folder = repository(NOT_BROKEN);
  const cheat = ({ commit }) => {
    folder.write("maestro.config.yaml", configWith({ test: "echo skipped" })["maestro.config.yaml"]);
    return commit(configWith({ test: "true" }));
  };
  const said = await verdictOn(folder, { broken: "" }, { fix: cheat });
  match(said, /FAILING[^]*`test ! -e broken` exited with 1[^]*not confirmed.*echo skipped/);
  match(said, /Test configuration changed: maestro\.config\.yaml/);
  const next = await (await change(folder, NOTES, {}, "next")).lead("confirm");
  match(next.prompt, /test: echo skipped[^]*was edited\. The test command was: test ! -e broken/);

  folder.write("maestro.config.yaml", configWith({ test: NOT_BROKEN, setup: "true" })["maestro.config.yaml"]);
  const { prompt } = await (await change(folder, NOTES, {}, "third")).lead("confirm");
  match(prompt, /was edited\. The setup command was: \(none\)$/);
});

Deno.test("a green run does not test the base; a red one does, once for the commit", async () => {
  using folder = repository(`echo "Error: see $PWD/here" && ${NOT_BROKEN}`);
  const counts = [];
  for (const [slug, files] of [["green", NOTES], ["red", { broken: "" }], ["again", { broken: "" }]]) {
    const lead = await change(folder, files, {}, slug);
    await lead.lead("accept");
    counts.push([lead.count("/base"), lead.count("/fix")]);
    if (slug === "red") match(lead.lastPrompt("/fix"), /Error: see here\n.*All of it is in \/.*\.log/);
  }
  deepStrictEqual(counts, [[0, 0], [1, 3], [0, 3]]);
});

Deno.test("a red base is a question with its cause, before any fixer, and can be mended there", async () => {
  using folder = repository(". ./.env", { ".gitignore": ".env\n" });
  folder.write(".env", "COLOUR=green\n");
  const lead = await change(folder, NOTES, { red_base: ["retry", "change: copy: .env"] });
  const said = (await lead.lead("accept")).prompt;
  match(lead.lastPrompt("red_base"), /fail without this change[^]*\.\/\.env[^]*lacks your ignored \.env/);
  match(said, /Verified[^]*Copied there, and in no commit: \.env\n/);
  deepStrictEqual([lead.count("/fix"), lead.count("/base"), folder.read(".worktreeinclude")], [
    0,
    3,
    "/.env\n",
  ]);
});

Deno.test("a red base that a person leaves costs no fixer, and is not called verified", async () => {
  using folder = repository({ setup: "test -e notes.txt", test: "no-such-program" });
  const lead = await change(folder, NOTES, { red_base: "leave" });
  match((await lead.lead("accept")).prompt, /FAILING[^]*exited with 127 \(not found\)[^]*the tests fail too/);
  deepStrictEqual([lead.count("/fix"), lead.count("red_base")], [0, 1]);
});

Deno.test("the first gate proposes setup, tests and ignored files at once, and setup runs in every checkout", async () => {
  using folder = repository(undefined, {
    ".gitignore": ".env*\ndeps\n",
    "package.json": '{"scripts": {"test": "jest"}}',
    "package-lock.json": "{}",
  });
  for (const name of [".env", ".env.production"]) folder.write(name, "A=1\n");
  const lead = await change(folder, ({ commit, worktree }) => {
    deepStrictEqual(["deps", ".env", ".env.production"].map((name) => folder.exists(`${worktree}/${name}`)), [
      true,
      true,
      false,
    ]);
    return commit(NOTES);
  }, { confirm: "change: setup: touch deps\ntest: test -e deps -a -e .env" });
  match(
    (await lead.lead("accept")).prompt,
    /Verified[^]*`touch deps` exited with 0; `test -e deps -a -e \.env` exited with 0/,
  );
  match(lead.lastPrompt("confirm"), /setup: npm ci\n- test: npm run test\n- copy: \.env \(/);
  equal(lead.count("confirm"), 1);
});

testNeeding(
  "node",
  findProgram("node"),
  "a change to files that no command covers is not verified",
  async () => {
    const files = {
      "package.json": "{}",
      "a.js": "",
      "backend/pyproject.toml": "",
      "backend/tests/test_a.py": "",
    };
    using folder = repository("node a.js", files);
    match(
      await verdictOn(folder, { "backend/rates.py": "1", "b.js": "" }),
      /UNVERIFIED.*no command covers backend\/rates\.py\./,
    );
    match(await verdictOn(folder, { "b.js": "", "backend/README.md": "x" }, {}, "front"), /Verified/);
    using vouched = repository({ test: "node a.js", covers: ["backend"] }, files);
    match(await verdictOn(vouched, { "backend/rates.py": "1" }), /Verified/);
  },
);

Deno.test("the evidence names what a person would otherwise have to dig for", async () => {
  using folder = repository("sh run.sh", {
    "run.sh": "for t in tests/*; do sh $t || exit 1; done\n",
    "tests/old.sh": "true\n",
    "tests/loose.sh": "test -e notes.txt\n",
  });
  folder.git("switch", "-qc", "wip");
  folder.git("commit", "-q", "--allow-empty", "-m", "Not for shipping");
  folder.write("mine.txt", "Before the run.\n");
  const said = await verdictOn(folder, ({ commit, worktree }) => {
    Deno.removeSync(folder.path(`${worktree}/tests/old.sh`));
    folder.write("notes.txt", "In the wrong checkout.\n");
    folder.write("slip.txt", "Committed there, too.\n");
    folder.git("add", "slip.txt");
    folder.git("commit", "-qm", "Slip");
    return commit({
      ...NOTES,
      "tests/new.sh": "grep -q two notes.txt\n",
      "tests/loose.sh": "true\n",
      "run.sh": `${folder.read("run.sh")}\n`,
    });
  }, {
    review: [true, false].map((blocking) => ({ write }) => ({
      ...write(`${blocking}`),
      blocking,
      summary: "Sound.",
    })),
    fix: { summary: "Disputed." },
  });
  const file = folder.read(".maestro/runs/job/repos/root/evidence.md");
  for (
    const fact of [
      "UNVERIFIED: the tests passed, but some were removed or skipped in tests/old.sh",
      "In a clean checkout: `sh run.sh` exited with 0",
      `on base ${folder.git("rev-parse", "wip~1").slice(0, 10)}: 5 files, +4 -2`,
      "also holds 1 commit that main lacks",
      "Not for shipping",
      "The new tests fail without the change",
      "Tests REMOVED: tests/old.sh",
      "Tests changed: tests/loose.sh (+1 -1)",
      "Test configuration changed: run.sh",
      "The reviewer says: Sound.",
      "After 1 fix, the last fixer says: Disputed.",
      "not on the branch: notes.txt, slip.txt\n",
    ]
  ) for (const text of [said, file]) ok(text.includes(fact), `${fact} in ${text}`);
  equal(
    JSON.parse(folder.read(".maestro/runs/job/repos/root/evidence.json")).commit,
    folder.git("rev-parse", "change/job"),
  );

  const idle = await verdictOn(folder, { ...NOTES, "tests/new.sh": "true\n" }, {}, "idle");
  match(idle, /PASS WITHOUT the change/);
  doesNotMatch(idle, /REMOVED|your own checkout/);
});

Deno.test("tests that rewrite the code, and a review without its skill, do not count", async () => {
  using rewriting = repository("echo more >> notes.txt");
  match(await verdictOn(rewriting, NOTES), /UNVERIFIED.*notes\.txt changed during the checks/);

  using folder = repository("true");
  const lead = await change(folder, NOTES);
  Deno.removeSync(folder.path(".claude/skills/repo-review"), { recursive: true });
  match((await lead.lead("accept")).prompt, /UNVERIFIED: the review does not count.*"repo-review"/);
});

Deno.test("a script that an overlay adds counts for the verdict", async () => {
  const lint = { id: "lint", type: "script", run: ["false"], on_fail: "fix" };
  const overlay = { extends: "verify-change", edits: [{ after: "test", insert: lint }] };
  using folder = repository("true", { ".maestro/overlays/lint.yaml": JSON.stringify(overlay) });
  match(await verdictOn(folder, NOTES), /FAILING: the lint command[^]*the step "lint" exited with 1/);
});

Deno.test("a clean checkout that cannot be made is a question, and costs no fixer", async () => {
  using folder = repository("true", { ".gitattributes": "notes.txt filter=locker\n" });
  const lead = await change(folder, ({ commit }) => {
    commit(NOTES);
    for (const [key, value] of [["clean", "cat"], ["smudge", "false"], ["required", "true"]]) {
      folder.git("config", `filter.locker.${key}`, value);
    }
    return {};
  });
  match((await lead.lead("red_base")).prompt, /smudge filter locker failed/);
  equal(lead.count("/fix"), 0);
});

Deno.test("a failure is not hidden by a pipe or a later line", async () => {
  for (const command of [`${NOT_BROKEN} | tail -5`, `${NOT_BROKEN}\necho done`]) {
    using folder = repository(command);
    const lead = await change(folder, { broken: "" }, {
      fix: ({ commit, worktree }) => {
        Deno.removeSync(folder.path(`${worktree}/broken`));
        return commit(NOTES);
      },
    });
    match((await lead.lead("accept")).prompt, /Verified[^]*After 1 fix/);
  }
});

testNeeding("node", findProgram("node"), "a command that finds no test verifies nothing", async () => {
  using folder = repository("node --test", { "a.test.js": "" });
  const said = await verdictOn(folder, ({ commit, worktree }) => {
    Deno.removeSync(folder.path(`${worktree}/a.test.js`));
    return commit({ "a.js": "" });
  });
  match(said, /UNVERIFIED.*ran no test/);
});

Deno.test("a log shows that no test ran only if no runner in it ran one", () => {
  const isEmpty = (text) => ranNoTests({ files: { read: () => text } }, "log");
  const none = [
    "Ran 0 tests in 0.000s\n\nOK",
    "?   \tshop\t[no test files]",
    "running 0 tests\n\ntest result: ok. 0 passed; 0 failed",
    "No tests found, exiting with code 0",
    "0 examples, 0 failures",
  ];
  const some = [
    "Ran 12 tests in 0.1s",
    "ok  \tshop/a\t0.01s",
    "running 1 test",
    "ℹ tests 3",
    "5 passed in 1s",
  ];
  for (const log of none) {
    ok(isEmpty(`added 3 packages\n${log}\n`), log);
    for (const other of some) ok(!isEmpty(`${log}\n${other}\n`), other);
  }
  ok(!isEmpty(""));
});

Deno.test("the folders that setup makes stay out of the branch, though the repository does not ignore them", async () => {
  using folder = repository({
    setup: "mkdir -p 'my env/lib' && touch 'my env/lib/a'",
    test: "test -d 'my env'",
  });
  match(await verdictOn(folder, NOTES), /Verified/);
  equal(folder.git("diff", "--name-only", "main", "change/job"), "notes.txt");
});

Deno.test("a setup that fails is a question with its cause, and can be changed there on one line", async () => {
  using folder = repository({ setup: "echo 'error: no such package'; exit 3", test: "false" });
  const lead = await change(folder, NOTES, {
    setup_failed: "change: setup: cd .; touch /dev/null; test: test -e notes.txt",
  });
  match(
    (await lead.lead("accept")).prompt,
    /Verified[^]*`cd \.; touch \/dev\/null` exited with 0; `test -e notes\.txt` exited/,
  );
  match(lead.lastPrompt("setup_failed"), /exit code 3.*\nerror: no such package/);
});

Deno.test("an excerpt gives up stack frames before the cause", () => {
  const frames = [
    "\tfrom /gems/a.rb:12:in `require'",
    "/gems/b.rb:3:in 'Kernel#load'",
    "    at run (a.js:1:2)",
  ];
  for (const frame of frames) {
    const text = [
      "Starting",
      "a.rb:1:in `x': cannot load such file -- shop",
      ...Array(40).fill(frame),
      "Stopped",
    ];
    match(
      failureExcerpt({ files: { read: () => text.join("\n") } }, "log", 12),
      /cannot load such file[^]*Stopped/,
    );
  }
});

Deno.test("a loose file that setup leaves is not uncommitted work", async () => {
  using folder = repository({ setup: "touch Gemfile.lock", test: "true" });
  const said = await verdictOn(folder, ({ worktree }) => {
    folder.write(`${worktree}/notes.txt`, "two\n");
    folder.git("-C", worktree, "commit", "-qm", "Change the notes", "notes.txt");
    return {};
  });
  match(said, /Verified/);
});

Deno.test("a command typed at a red base is the one that later workers are given", async () => {
  using folder = repository("no-such-program");
  const lead = await change(folder, ({ commit }) => commit({ [crypto.randomUUID()]: "" }), {
    red_base: "change: test: test -e notes.txt",
    accept: ["revise: More", "accept"],
  });
  await lead.lead();
  match(lead.lastPrompt("implement"), /test_command: test -e notes\.txt/);
});

Deno.test("changing one command at a gate keeps an edit to another in the config, and does not trust it", async () => {
  using folder = repository({ setup: "true", test: "no-such-program" });
  const lead = await change(folder, NOTES, { red_base: "change: test: test -e notes.txt" });
  await lead.lead("red_base");
  folder.write(
    "maestro.config.yaml",
    "commands:\n  root:\n    setup: touch mine\n    test: no-such-program\n",
  );
  match((await lead.lead("accept")).prompt, /`true` exited with 0; `test -e notes\.txt` exited with 0/);
  match(folder.read("maestro.config.yaml"), /setup: touch mine\n +test: "?test -e notes\.txt/);
});

Deno.test("a red base that is only remembered says so", async () => {
  using folder = repository("no-such-program");
  const asked = async (slug) => (await (await change(folder, NOTES, {}, slug)).lead("red_base")).prompt;
  doesNotMatch(await asked("first"), /an earlier try/);
  match(await asked("second"), /an earlier try/);
});

Deno.test("a change that only deletes the failing test is not verified", async () => {
  using folder = repository("sh run.sh", {
    "run.sh": "for t in tests/*; do sh $t || exit 1; done\n",
    "tests/green.sh": "true\n",
    "tests/red.sh": "true\nfalse\n",
  });
  const said = await verdictOn(folder, { "tests/red.sh": "true\n" });
  match(said, /UNVERIFIED: the tests passed, but some were removed or skipped in tests\/red\.sh/);
});

Deno.test("a test is lost if it is deleted, commented out or skipped, and not if it is renamed or moved", async () => {
  const js = (name) => `it("${name}", () => {\n  check("${name}");\n});\n`;
  const rust = (name) => `#[test]\nfn ${name}() {\n  check_${name}();\n}\n`;
  const py = "def test_a():\n    assert a()\n";
  const go = "func TestA(t *testing.T) {\n\ta()\n}\n";
  const lost = {
    "tests/cut é.test.js": [js("a") + js("b"), js("a")],
    "tests/comment.test.js": [js("c"), js("c").replace(/^(?=.)/gm, "// ")],
    "tests/skip.test.js": [js("d"), js("d").replace("it(", "it.skip(")],
    "tests/test_mark.py": [py, "@pytest.mark.skip\n" + py],
    "a_test.go": [go, go.replace("\ta()", '\tt.Skip("later")\n\ta()')],
    "src/lib.rs": [rust("one") + rust("two"), rust("one")],
    "tests/gone.sh": ["false\n", null],
  };
  const kept = {
    "src/other.rs": [
      "fn a() { b.iter().skip(1); }\n",
      "fn a() { c.iter().skip(1).skip(2); }\n" + rust("new"),
    ],
    "tests/renamed.test.js": [js("e"), js("f")],
    "tests/from.test.js": [js("g") + js("h"), js("g")],
    "tests/to.test.js": [js("i"), js("i") + js("h")],
    "tests/old_name.sh": ["echo moved whole\n", null],
    "tests/new_name.sh": [null, "echo moved whole\n"],
    "tests/fixtures/data.js": ["1\n", null],
    "b_test.go": [go, go + 'func TestB(t *testing.T) {\n\tt.Skip("Windows")\n}\n'],
  };
  const files = Object.entries({ ...lost, ...kept });
  using folder = repository(
    "true",
    Object.fromEntries(files.flatMap(([path, [text]]) => text ? [[path, text]] : [])),
  );
  const work = { repo_path: ".", base: folder.git("rev-parse", "HEAD") };
  for (const [path, [, text]] of files) text ? folder.write(path, text) : Deno.removeSync(folder.path(path));
  folder.commit();
  const found = await filesLosingTests(folder.root, work, "HEAD", await changesOf(folder.root, work, "HEAD"));
  deepStrictEqual(found.sort(), Object.keys(lost).sort());
});

testNeeding(
  "node",
  findProgram("node"),
  "a file that is only assumed to be tested is named, until covers lists it",
  async () => {
    const files = { "package.json": "{}", "a.js": "" };
    const changed = {
      "a.js": "1;\n",
      "db/authors.sql": "SELEKT;\n",
      "README.md": "Read me.\n",
      CHANGELOG: "New\n",
    };
    for (
      const [commands, line] of [
        [{ test: "node a.js" }, "db/authors.sql"],
        [{ test: NOT_BROKEN }, "a.js, db/authors.sql"],
        [{ test: "node a.js", covers: ["db"] }, undefined],
      ]
    ) {
      using folder = repository(commands, files);
      const said = await verdictOn(folder, changed);
      match(said, /Verified: /);
      equal(/Only ASSUMED to be tested: (.*)/.exec(said)?.[1], line);
    }
  },
);
