// The whole life of a team pack, on the real stock pack and through the steps that it documents for teams.
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { loadPack } from "../../cli/install/pack.ts";
import { REPO, TestProject } from "../support/cli.ts";
import { snapshot } from "./support.ts";
import { installRelease, packRepository, skillText } from "./team_pack_support.ts";

const VERIFY = ".maestro/workflows/verify-change.yaml";
const QUICK = ".maestro/workflows/quick-change.yaml";

/** A security review, another review skill and a ticket id. */
const ACME = {
  "overlays/review.yaml": `extends: verify-change
edits:
  - { step: review, set: { skill: acme-review } }
  - before: judge
    insert:
      id: security
      skill: acme-security
      instruction: Review for security.
      outputs: { blocking: boolean }
      routes: [{ when: "\${steps.security.outputs.blocking}", to: fix }]
`,
  "overlays/review.test.yaml":
    `inputs: { work: { repo: root, repo_path: ., branch: b, base: a, folder: w }, goal: G, report: r.md }
scenarios:
  - name: a security finding is fixed
    replies: { security: [{ outputs: { blocking: true } }] }
    expect: { path: [..., security, fix, ..., security, judge] }
`,
  "overlays/ticket.yaml": `extends: feature
inputs: { ticket: { required: true } }
edits:
  - { step: plan, set: { inputs: { ticket: "\${inputs.ticket}" } } }
`,
  "skills/acme-review/SKILL.md": skillText("acme-review"),
  "skills/acme-security/SKILL.md": skillText("acme-security"),
};

const withFiles = (pack, change) => ({
  ...pack,
  shared: Object.fromEntries(Object.entries(pack.shared).map(([path, text]) => [path, change(text, path)])),
});

Deno.test("one pack goes from git into 20 repositories, and it and stock are upgraded with no manual merge", async () => {
  using acme = packRepository("acme", ACME);
  match(await acme.text("test"), /ok +overlays\/review\.test\.yaml[^]* 0 failed/);
  const stock = await loadPack();
  const older = withFiles(
    stock,
    (text, path) => path.endsWith(".yaml") ? `${text}# Of an older release.\n` : text,
  );

  acme.write("maestro-pack.yaml", "name: acme\nversion: 2.0\n");
  acme.write("overlays/review.yaml", ACME["overlays/review.yaml"].replace("for security", "for leaks"));
  acme.commit().git("tag", "v2");

  for (let index = 0; index < 20; index++) {
    using project = new TestProject();
    await installRelease(project, older, [`${acme.url}#v1`], index === 0);
    match(project.read(".maestro/packs/acme/overlays/review.yaml"), /for security/);
    project.write(QUICK, `# Repository ${index} edits stock too.\n${project.read(QUICK)}`);

    const said = await project.text("install", "--pack", "acme#v2");
    match(said, /Pack acme 1\.0 -> 2\.0 .*\n +changed maestro-pack\.yaml\n +changed overlays\/review\.yaml/);
    deepEqual(
      Object.keys(snapshot(project)).filter((path) => /upstream|edited|\.maestro-pack/.test(path)),
      [],
    );
    equal(project.read(VERIFY), stock.shared[VERIFY]);
    equal(project.read(QUICK), `# Repository ${index} edits stock too.\n${stock.shared[QUICK]}`);
    match(project.read(".maestro/packs/acme/overlays/review.yaml"), /for leaks/);
    equal(JSON.parse(project.read(".maestro/install.json")).packs.acme.commit, acme.git("rev-parse", "v2"));
    if (index > 0) continue;
    match(await project.text("convert", "verify-change"), /skill: acme-review[^]*Review for leaks/);
    match(await project.text("convert", "feature"), /ticket: \$\{inputs\.ticket\}/);
    equal((await project.json("validate")).errors, 0);
    match(await project.text("test"), /^(?![^]*set-aside)[^]* 0 failed/);
  }
});

Deno.test("a stock upgrade that removes an anchor is refused before anything changes", async () => {
  using acme = packRepository("acme", ACME);
  using project = new TestProject();
  const stock = await loadPack();
  await installRelease(project, stock, [acme.url], false);
  const before = snapshot(project);
  const newer = withFiles(stock, (text) => text.replace(/\bjudge\b/g, "judged"));
  await rejects(installRelease(project, newer), (error) => {
    match(error.message, /^Nothing was changed/);
    match(error.message, /has no step "judge"[^]*acme\/overlays\/review\.yaml:4:13[^]*did you mean "judged"/);
    return true;
  });
  deepEqual(snapshot(project), before);
  ok(before[VERIFY].includes("id: judge\n"));
});

Deno.test("every documented anchor takes a step before and after it, and stock's tests and guarantees hold", async () => {
  const page =
    Deno.readTextFileSync(`${REPO}/docs/reference/overlays.md`).split("## Steps to extend")[1].split(
      "\n## ",
    )[0];
  const rows = [...page.matchAll(/^\| `([\w-]+)` \| (.*?) \|/gm)];
  ok(rows.length >= 7);
  const approving = {
    accept: "=accept",
    approve_release: "=approve",
    approve_design: "=approve",
    approve_plan: "=approve",
  };
  using project = new TestProject();
  await project.text("install", "claude-code", "--stack", "none");
  for (const [, workflow, steps] of rows) {
    const edits = steps.match(/\w+/g).flatMap((id) => [
      { before: id, insert: { id: `pre_${id}`, instruction: "Look." } },
      { after: id + (approving[id] ?? ""), insert: { id: `post_${id}`, instruction: "Look." } },
    ]);
    project.write(
      `.maestro/overlays/${workflow}.json`,
      JSON.stringify({ extends: workflow, edits }, null, 1),
    );
  }
  const { errors, problems } = JSON.parse((await project.call(["validate", "--json"])).stdout);
  equal(errors, 0, JSON.stringify(problems));
  match((await project.call(["test"])).stdout, /^(?![^]*set-aside)[^]* 0 failed/);

  for (
    const [workflow, gate] of [
      ["quick-change", "accept"],
      ["bug-fix", "accept"],
      ["feature", "approve_plan"],
      ["sdlc-main", "approve_release"],
    ]
  ) {
    project.write(
      `.maestro/overlays/${workflow}.json`,
      JSON.stringify({ extends: workflow, edits: [{ remove: gate + approving[gate] }] }),
    );
    match(
      (await project.call(["validate", workflow])).stderr,
      new RegExp(`broken-guarantee: .*overlays/${workflow}\\.json`),
    );
  }
});

Deno.test("a stock step that others read can be removed", async () => {
  using project = new TestProject({
    ".maestro/overlays/lean.yaml": `extends: verify-change
edits:
  - { after: test, insert: { id: our_lint, type: script, run: [make, lint], on_fail: fix } }
  - { step: review, set: { model: opus } }
  - { remove: contract }
`,
  });
  // The install is refused unless the result validates and passes every scenario.
  await project.text("install", "claude-code", "--stack", "none");
  deepEqual(await project.json("validate"), { ok: true, errors: 0, warnings: 0 });
});
