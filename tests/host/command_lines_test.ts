// A script's `command` and `setup`.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { argvOfLines, plainCommands } from "../../engine/workflow/templates/command_line.ts";
import { isRunning, projectWith, stateOf } from "./support.ts";

async function ran(keys, files = {}, env = {}) {
  const project = projectWith([{ id: "a", type: "script", on_fail: "abort", ...keys }], files);
  await project.call(["run", "flow.json", "--slug", "job"], { env });
  const { outputs, reason } = stateOf(project).steps.a;
  const log = project.read(outputs.log);
  return Object.assign(project, { code: outputs.exit_code, log, reason });
}

Deno.test("a line that is read without a shell starts what a shell would, where it would", async () => {
  using project = projectWith([], { "a/a/a/a/.keep": "" });
  const word = fc.constantFrom(..."a é '\"\\$*=#;|".split(""), "'x y'", '"x\\"y"', "''", "~", "\t", "&", "(");
  const part = fc.oneof(
    fc.constant("cd a"),
    { weight: 3, arbitrary: fc.array(word, { maxLength: 3 }).map((words) => `show ${words.join("")}`) },
  );
  const chain = (item) => fc.array(item, { minLength: 1, maxLength: 2 }).map((items) => items.join(" && "));
  const show = `show() { printf '%s|' ".\${PWD#$TOP}" "$@"; echo; }; TOP=$PWD;`;
  let plain = 0;
  await fc.assert(
    fc.property(chain(fc.oneof(part, chain(part).map((inner) => `(${inner})`))), (line) => {
      const commands = plainCommands(line);
      if (!commands) return;
      plain++;
      const { stdout } = new Deno.Command("sh", { args: ["-c", show + line], cwd: project.root })
        .outputSync();
      const expected = commands.map(({ argv, folder }) =>
        `${[folder === "." ? "." : `./${folder}`, ...argv.slice(1)].join("|")}|\n`
      );
      equal(new TextDecoder().decode(stdout), expected.join(""));
    }),
    { seed: 17, numRuns: 600 },
  );
  ok(plain > 50);
});

Deno.test("command lines are served as the person wrote them", () => {
  deepStrictEqual(argvOfLines(["npm test"]), ["npm", "test"]);
  deepStrictEqual(argvOfLines(["npm ci", "npm test"]), ["sh", "-c", "npm ci && npm test"]);
  deepStrictEqual(argvOfLines(["a; b", "c | d\n"]), ["sh", "-c", "(a; b) && (c | d)"]);
  deepStrictEqual(argvOfLines(["cd web && npm test"]), ["sh", "-c", "cd web && npm test"]);
});

Deno.test("a setup that fails keeps the command from running, and has an exit code of its own", async () => {
  using project = await ran({ setup: "echo no; exit 3", command: "touch ran" });
  deepStrictEqual([project.code, project.log], [125, "no\nThe setup command exited with 3\n"]);
  ok(!project.exists("ran"));
});

for (
  const [command, code] of [
    ["true && false && touch ran", 1],
    ["false\ntouch ran", 1],
    ["false | cat", 1],
    ["no-such-program", 127],
    ["./notes.txt", 126],
    ["type type", 0],
    ["${config.commands.none}", 127],
  ]
) {
  Deno.test(`the command ${JSON.stringify(command)} exits with ${code}`, async () => {
    using project = await ran({ setup: "true", command }, { "notes.txt": "" });
    deepStrictEqual([project.code, project.exists("ran")], [code, false]);
  });
}

Deno.test("paths come first on their variables, for the command alone", async () => {
  const keys = {
    setup: "printenv LIBS",
    command: "cd sub && printenv LIBS ONE",
    paths: { LIBS: ["a", "."], ONE: "b" },
  };
  using project = await ran(keys, { "sub/.keep": "" }, { LIBS: "/old" });
  equal(project.log.replaceAll(project.root, "ROOT"), "/old\nROOT/a:ROOT:/old\nROOT/b\n");
});

Deno.test("a command that times out ends what its setup left running", async () => {
  using project = await ran({
    setup: "sleep 600 >/dev/null 2>&1 & echo $! > pid",
    command: "sleep 600",
    timeout: 3,
  });
  equal(project.code, 124);
  match(project.reason, /Timed out after 3 s/);
  ok(!isRunning(project.read("pid").trim()));
});

Deno.test("lint refuses a value inside a command line, and keys that do not go with one", async () => {
  for (
    const [keys, message] of [
      [{ command: "make ${inputs.slug}" }, /\$\{inputs.slug\} would be run as code/],
      [{ command: "make", run: ["make"] }, /has no "run"/],
      [{ command: "make", sandbox: true }, /has no "sandbox"/],
      [{ run: ["make"], paths: {} }, /"paths" needs "command"/],
      [{ command: "make", paths: ["bin"] }, /"paths" must be a map/],
    ]
  ) {
    using project = projectWith([{ id: "a", type: "script", ...keys }]);
    const { code, stdout, stderr } = await project.call(["validate", "flow.json"]);
    ok(code);
    match(stdout + stderr, message);
  }
});
