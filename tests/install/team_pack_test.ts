import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { sortPack } from "../../cli/install/pack.ts";
import { publicSource } from "../../cli/install/team_packs/fetch.ts";
import { SECURITY, SHIP, SHIP_SCENARIOS } from "../overlays/support.ts";
import { TestProject } from "../support/cli.ts";
import { snapshot } from "./support.ts";
import { installRelease, packRepository, skillText } from "./team_pack_support.ts";

const INSTALL = ["install", "claude-code", "--stack", "none"];
const SMALL_STOCK = sortPack({
  "workflows/ship.yaml": SHIP,
  "workflows/ship.test.yaml": SHIP_SCENARIOS,
  "skills/plan/SKILL.md": skillText("plan"),
});
const DEPLOY = {
  "workflows/deploy.yaml":
    'nodes: [{ id: say, instruction: "To ${config.acme.region} as ${config.acme.user}", next: go }, ' +
    "{ id: go, type: script, run: [.maestro/packs/acme/scripts/go.sh, now] }]\n",
  "scripts/go.sh": "#!/bin/sh\ntouch ran\n",
  "skills/acme-notes/SKILL.md": skillText("acme-notes"),
  "README.md": "Not installed.\n",
};

Deno.test("a pack says what it runs, runs nothing, needs only the commit afterwards, and can be removed", async () => {
  using project = new TestProject({ "maestro.config.yaml": "acme: { user: me }\n" });
  await project.text(...INSTALL);
  const before = snapshot(project);
  {
    using acme = packRepository("acme", DEPLOY, "config: { acme: { region: eu, user: nobody } }\n");
    const said = await project.text("install", "--pack", acme.url);
    match(
      said,
      new RegExp(`Pack acme 1.0 from file:.* \\(commit ${acme.git("rev-parse", "--short=12", "HEAD")}\\)`),
    );
    match(
      said,
      /can run:\n +scripts\/go\.sh\n +workflows\/deploy\.yaml: \.maestro\/packs\/acme\/scripts\/go\.sh now\n/,
    );
  }
  ok(!project.exists("ran") && !project.exists(".maestro/packs/acme/README.md"));
  ok(Deno.statSync(project.path(".maestro/packs/acme/scripts/go.sh")).mode & 0o100);

  using mate = new TestProject();
  mate.git("clone", "-q", project.commit().root, ".");
  await mate.text("install", "codex", "--no-check");
  equal(mate.read(".agents/skills/acme-notes/SKILL.md"), skillText("acme-notes"));
  await mate.json("init", "--slug", "a", "--workflow", "deploy");
  match((await mate.json("next", "--inline-prompts")).prompt, /^To eu as me$/m);

  match((await project.call(["uninstall", "--pack", "acne"])).stderr, /did you mean "acme"/);
  await project.text("uninstall", "--pack", "acme", "--no-check");
  deepEqual(snapshot(project), before);
});

Deno.test("a pack comes from a folder as it is, a bare repository, or a commit by its short hash", async () => {
  using acme = packRepository("acme", { "scripts/a b é.sh": "one\r\n" });
  const first = acme.git("rev-parse", "HEAD");
  acme.write("scripts/a b é.sh", "two\n");
  acme.commit().write("scripts/a b é.sh", "three\n");
  using plain = new TestProject({
    "in side/maestro-pack.yaml": "\uFEFFname: acme\r\nversion: 1\r\n",
    "in side/scripts/a b é.sh": "four\n",
  });
  plain.git("clone", "-q", "--bare", acme.root, "bare");
  plain.git("clone", "-q", acme.root, "clone");
  const cases = [
    [plain.path("clone"), "two\n", acme.git("rev-parse", "HEAD")],
    [`${acme.url}#${first.slice(0, 8)}`, "one\n", first],
    [`${acme.root}#v1`, "one\n", first],
    [plain.path("bare"), "two\n", acme.git("rev-parse", "HEAD")],
    [acme.root, "three\n", undefined],
    [plain.path("in side"), "four\n", undefined],
  ];
  for (const [source, text, commit] of cases) {
    using project = new TestProject();
    await installRelease(project, SMALL_STOCK, [source]);
    equal(project.read(".maestro/packs/acme/scripts/a b é.sh"), text, source);
    equal(JSON.parse(project.read(".maestro/install.json")).packs.acme.commit, commit, source);
  }
  equal(publicSource("https://me:token@example.com/a.git"), "https://example.com/a.git");
});

Deno.test("a pack that cannot be used is refused by name, and nothing changes", async () => {
  using project = new TestProject({ ".claude/skills/mine/SKILL.md": skillText("mine", "My own.") });
  using acme = packRepository("acme", DEPLOY, "config: { acme: { region: eu } }\n");
  await installRelease(project, SMALL_STOCK, [acme.url]);
  const before = snapshot(project);
  const cases = [
    [
      { "workflows/Deploy.json": "{}" },
      "",
      /the workflow "Deploy" comes from both the pack "acme" and the pack "other"/,
    ],
    [
      { "skills/x/SKILL.md": skillText("plan") },
      "",
      /the skill "plan" comes from both Maestro and the pack "other"/,
    ],
    [{ "skills/x/SKILL.md": skillText("../../x") }, "", /a skill or role named "\.\.\/\.\.\/x"/],
    [{}, "config: { acme: { region: us } }", /the setting acme\.region comes from both/],
    [{}, "config: { limits: { wave: many } }", /"wave" must be[^]*maestro-pack\.yaml:3:27/],
    [{}, "config: { limits: { token: 5 } }", /"limits\.token" is not a setting[^]*maestro-pack\.yaml:3:21/],
    [{}, "maestro: soon", /must be a range of versions[^]*maestro-pack\.yaml:3:10/],
    [
      { "overlays/a.yaml": "extends: ship\nedits: [{ step: write, set: { skill: gone } }]" },
      "",
      /^Nothing was changed[^]*The skill "gone" is not installed/,
    ],
    [{}, "nmae: x", /Unknown key "nmae"/],
    [
      { "overlays/a.yaml": "extends: ship\nedits: [{ remove: approve }]" },
      "",
      /^Nothing was changed[^]*broken-guarantee/,
    ],
    [
      { "overlays/a.yaml": "extends: ship\nedits: [{ step: write, set: { on_fail: abort, next: review } }]" },
      "",
      /"straight through" fails/,
    ],
  ];
  for (const [files, manifest, message] of cases) {
    using other = packRepository("other", files, manifest);
    await rejects(installRelease(project, SMALL_STOCK, [other.url]), { message });
  }
  using namesake = packRepository("acme");
  await rejects(installRelease(project, SMALL_STOCK, [namesake.url]), /Two packs are named "acme"/);
  await rejects(installRelease(project, SMALL_STOCK, [`${acme.url}#v9`]), /no branch, tag or commit "v9"/);
  await rejects(installRelease(project, SMALL_STOCK, ["nowhere"]), /no such folder/);
  await rejects(
    installRelease(project, SMALL_STOCK, [".claude"]),
    /is no pack: it has no maestro-pack\.yaml/,
  );

  using linked = packRepository("linked", { "scripts/a": "" });
  Deno.symlinkSync("a", linked.path("scripts/b"));
  await rejects(installRelease(project, SMALL_STOCK, [linked.commit().url]), /scripts\/b is a link/);
  using later = packRepository("later", {}, 'maestro: ">=9"');
  match(
    (await project.call(["install", "--pack", later.url])).stderr,
    /"later" 1\.0 needs Maestro >=9, and this is /,
  );
  using theirs = packRepository("theirs", { "skills/mine/SKILL.md": skillText("mine") });
  match(
    (await project.call(["install", "--pack", theirs.url])).stderr,
    /own \.claude\/skills\/mine\/SKILL\.md/,
  );
  deepEqual(snapshot(project), before);
});

Deno.test("pack new takes the project's overlays and own skills, and the pack is tested in its folder", async () => {
  using project = new TestProject({
    ".maestro/workflows/ship.yaml": SHIP,
    ".maestro/workflows/ship.test.yaml": SHIP_SCENARIOS,
    ".maestro/overlays/security.yaml": SECURITY,
    ".claude/skills/acme-notes/SKILL.md": skillText("acme-notes"),
    ".claude/skills/acme-notes/more/list.md": "More.\n",
  });
  await project.text(...INSTALL, "--no-check");
  await project.text("pack", "new", "acme");
  deepEqual(Object.keys(snapshot(project)).filter((path) => path.startsWith("acme/")), [
    "acme/maestro-pack.yaml",
    "acme/overlays/security.yaml",
    "acme/skills/acme-notes/SKILL.md",
    "acme/skills/acme-notes/more/list.md",
    "acme/workflows/ship.test.yaml",
    "acme/workflows/ship.yaml",
  ]);
  const inside = (...args) => project.call(args, { cwd: "acme" });
  match(
    (await inside("test", "workflows/ship.test.yaml")).stdout,
    /^ok +workflows\/ship\.test\.yaml \(3 of 3\)/,
  );
  project.write("acme/overlays/security.yaml", SECURITY.replace("before: write", "before: wirte"));
  match((await inside("validate", "ship")).stderr, /--> overlays\/security\.yaml:5:13/);
  project.write("acme/overlays/security.yaml", SECURITY);

  match(
    await project.text("install", "--pack", "acme"),
    /removed \.maestro\/overlays\/security\.yaml \(the pack "acme" has/,
  );
  equal(
    (await project.json("graph", "ship")).nodes[0].overlay.inserted,
    ".maestro/packs/acme/overlays/security.yaml",
  );
});

Deno.test("pack new takes the scripts that overlays run, and removal names the files that it leaves", async () => {
  const overlay = (folder, other) =>
    `extends: ship
edits:
  - before: write
    insert:
      - { id: scan, type: script, run: [${folder}/scan.sh, src/a.js] }
      - { id: audit, type: script, run: [sh, -c, "./gradlew check && python3 -u ${other}/audit.py"] }
`;
  using project = new TestProject({
    ".maestro/workflows/ship.yaml": SHIP,
    ".maestro/overlays/scan.yaml": overlay("./scripts", ".github/ci"),
    "scripts/scan.sh": "#!/bin/sh\n",
    ".github/ci/audit.py": "print(1)\n",
    "src/a.js": "1\n",
    "gradlew": "#!/bin/sh\n",
  });
  const under = (folder) => Object.keys(snapshot(project)).filter((path) => path.startsWith(folder));
  await project.text(...INSTALL, "--no-check");
  await project.text("pack", "new", "acme");
  deepEqual(under("acme/scripts/"), ["acme/scripts/github/ci/audit.py", "acme/scripts/scan.sh"]);
  const installed = ".maestro/packs/acme/scripts";
  equal(project.read("acme/overlays/scan.yaml"), overlay(installed, `${installed}/github/ci`));
  await project.text("install", "--pack", "acme", "--no-check");
  ok(project.exists(`${installed}/scan.sh`) && !project.exists(".maestro/overlays/scan.yaml"));

  project.write(`${installed}/mine.sh`, "mine\n");
  project.write(".maestro/packs/acme/overlays/mine.yaml", "extends: ship\n");
  const said = await project.text("uninstall", "--pack", "acme", "--no-check");
  deepEqual(said.match(/(?<=kept +)\S.*/g), [
    ".maestro/packs/acme/overlays/mine.yaml (it did not come with the pack, and this overlay still applies)",
    `${installed}/mine.sh (it did not come with the pack)`,
  ]);
  equal(under(".maestro/packs/").length, 2);
});
