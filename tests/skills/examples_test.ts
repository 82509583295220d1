// The examples of author-workflow, held to what the skill asks of a new workflow, and run with real processes.
import { deepEqual, equal, match } from "node:assert/strict";
import { REPO, TestProject } from "../support/cli.ts";

const FOLDER = `${REPO}/skills/author-workflow/examples`;
const FILES = Object.fromEntries(
  [...Deno.readDirSync(FOLDER)].map((
    { name },
  ) => [`.maestro/workflows/${name}`, Deno.readTextFileSync(`${FOLDER}/${name}`)]),
);

Deno.test("the examples lint clean, take every route in their scenarios, and have no fault", async () => {
  using project = new TestProject(FILES);
  deepEqual(await project.json("validate"), { ok: true, errors: 0, warnings: 0 });
  match(await project.text("test", "--min-coverage", "100"), /\n15 passed, 0 failed\n$/);
  for (const name of ["upgrade-dependency", "fix-lint", "refine", "parallel-review", "wait-for-ci"]) {
    const { faults, undecided } = await project.json("simulate", name, "--explore", "--json");
    deepEqual([name, faults, undecided], [name, [], []]);
  }
  await project.text(
    "simulate",
    "upgrade-dependency",
    "--require-gate",
    "approve=commit",
    "--before",
    "commit",
  );
});

/** Runs an example with stand-ins for the programs that it calls, as far as its first agent step. */
async function ranWith(name, programs) {
  using project = new TestProject({
    ...FILES,
    [`.maestro/workflows/${name}.yaml`]: FILES[`.maestro/workflows/${name}.yaml`].replace(
      "every: 30",
      "every: 0.01",
    ),
  });
  for (const [program, text] of Object.entries(programs)) {
    project.write(`bin/${program}`, `#!/bin/sh\n${text}\n`);
    Deno.chmodSync(project.path(`bin/${program}`), 0o755);
  }
  await project.call(["run", name, "--slug", "s"], {
    env: { PATH: `${project.path("bin")}:${Deno.env.get("PATH")}` },
  });
  return await project.json("next", "--slug", "s", "--inline-prompts");
}

Deno.test("the shell text of the examples works", async () => {
  const report = '[{"filePath": "%s/src/a b.js", "errorCount": 2}, {"filePath": "/ok.js", "errorCount": 0}]';
  const fix = await ranWith("fix-lint", { npx: `printf '${report}' "$(pwd -P)"; exit 1` });
  match(fix.prompt, /^Fix the lint errors in src\/a b.js[^]*npx eslint -- 'src\/a b.js'/);
  equal((await ranWith("fix-lint", { npx: "exit 2" })).synthesized, "fail");

  const gh =
    "echo >> calls; case $(wc -l < calls | tr -d ' ') in 1) echo no checks reported >&2; exit 1;; 2) exit 8;; esac; echo lint fail; exit 1";
  match((await ranWith("wait-for-ci", { git: "", gh })).prompt, /> lint fail/);
});
