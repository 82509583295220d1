// The limits of docs/reference/security.md. Each is refused in words, by a process with far less memory than usual.
import { equal, match, ok } from "node:assert/strict";
import { MAESTRO, TestProject } from "./support/cli.ts";

const HEAP_MB = 96;
const MB = 2 ** 20;
const flow = (...nodes) => JSON.stringify({ nodes });
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const AGENT = { id: "work", instruction: "Work", outputs: { data: "any" } };
const INIT = ["init", "--slug", "demo", "--workflow", "main.yaml"];

/** Makes the calls in turn, and gives the exit code of the last with all that it printed. */
async function capped(project, ...calls) {
  let last;
  for (const args of calls) {
    const { code, signal, stdout, stderr } = await new Deno.Command(MAESTRO[0], {
      args: ["run", `--v8-flags=--max-old-space-size=${HEAP_MB}`, ...MAESTRO.slice(2), ...args],
      cwd: project.root,
      env: { NO_COLOR: "1" },
    }).output();
    const text = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
    ok(!signal && !/^\s+at |out of memory|call stack/im.test(text), text.slice(0, 2000));
    last = { code, text };
  }
  return last;
}

/** `code` is 0 where the refusal is a step's failure, which the run then asks about. */
function refuses(what, files, calls, code, message) {
  Deno.test(`refuses ${what}`, async () => {
    using project = new TestProject(files());
    const last = await capped(project, ...calls);
    match(last.text, message);
    equal(last.code, code);
    ok(last.text.length < 10_000, "the message quotes the input whole");
  });
}

/** Nine levels of nine aliases each. */
const laughs = () =>
  Array.from(
    { length: 10 },
    (_, level) => `  a${level}: &a${level} [${Array(9).fill(level ? `*a${level - 1}` : "x")}]\n`,
  ).join("");

const DOCUMENTS = [
  [
    "workflow",
    "main.yaml",
    `nodes: [{ id: work, instruction: Work }]\nmeta:\n`,
    ["validate", "main.yaml"],
    1,
  ],
  ["config", "maestro.config.yaml", "mine:\n", INIT, 3],
  ["overlay", ".maestro/overlays/team.yaml", "extends: main.yaml\ninputs:\n", INIT, 1],
  ["pack manifest", "acme/maestro-pack.yaml", "name: acme\nversion: '1'\nconfig:\n", [
    "install",
    "claude-code",
    "--pack",
    "acme",
  ], 3],
  ["scenario file", "main.test.yaml", "scenarios: [{ name: one }]\nconfig:\n", ["test", "main.yaml"], 1],
];
for (const [kind, file, head, call, code] of DOCUMENTS) {
  const ending = (rest) => () => ({ "main.yaml": flow(AGENT), [file]: head + rest() });
  refuses(
    `any ${kind} that is too long`,
    ending(() => `  a: ${"x".repeat(16e6)}`),
    [call],
    code,
    /16,000,000 characters/,
  );
  refuses(
    `any ${kind} that nests too deep`,
    ending(() => `  a: ${nested(100_000)}`),
    [call],
    code,
    /nest more than 64 deep/,
  );
  refuses(`any ${kind} whose aliases explode`, ending(laughs), [call], code, /Aliases expand to more than/i);
}

refuses(
  "a text file over 64 MB",
  () => ({
    "main.yaml": flow({
      id: "read",
      type: "builtin",
      call: "json_schema",
      with: { path: "big.json", schema: {} },
    }),
    "big.json": " ".repeat(64 * MB) + "{}",
  }),
  [INIT, ["next"]],
  0,
  /big\.json is larger than 64 MB/,
);

Deno.test("hashes an artifact that is larger than its heap", async () => {
  using project = new TestProject({
    "main.yaml": flow({ id: "work", instruction: "Work", artifact: "big.bin" }),
  });
  await capped(project, INIT);
  project.write("big.bin", "x");
  Deno.truncateSync(project.path("big.bin"), (HEAP_MB + 4) * MB);
  match((await capped(project, ["complete", "--step", "work"])).text, /"action":"done"/);
});

refuses(
  "a fifth level of subworkflows",
  () =>
    Object.fromEntries(["main", "w1", "w2", "w3", "w4", "w5"].map((name, level) => [
      `${name}.yaml`,
      flow(level < 5 ? { id: "inner", type: "subworkflow", workflow: `w${level + 1}.yaml` } : AGENT),
    ])),
  [INIT],
  1,
  /more than 4 deep/,
);

refuses(
  "a ninth level of placeholders",
  () => ({ "main.yaml": flow({ id: "work", instruction: `${"${config.".repeat(9)}x${"}".repeat(9)}` }) }),
  [INIT],
  1,
  /more than 8 deep/,
);

for (
  const [what, data, message] of [
    ["outputs over 4 MB", () => `"${"x".repeat(4 * MB)}"`, /larger than 4 MB/],
    ["outputs that nest too deep", () => nested(100_000), /more than 64 deep/],
  ]
) {
  refuses(
    what,
    () => ({ "main.yaml": flow(AGENT), "outputs.json": `{"data": ${data()}}` }),
    [INIT, ["complete", "--step", "work", "--outputs-file", "outputs.json"]],
    4,
    message,
  );
}

Deno.test("fails a script whose stdout is too large to be its output", async () => {
  const size = (HEAP_MB + 4) * MB;
  const run = ["sh", "-c", `yes 0123456789 | head -c ${size}`];
  using project = new TestProject({
    "main.yaml": flow({ id: "loud", type: "script", run, outputs: ["stdout"] }),
  });
  equal((await capped(project, ["run", "main.yaml", "--slug", "demo"])).code, 1);
  const { outputs, reason } = (await project.json("status", "--json")).steps.loud;
  match(reason, /larger than 4 MB/);
  equal(outputs.stdout, undefined);
});

for (const [what, most, separate_runs] of [["items", 100_000, false], ["child runs", 1_000, true]]) {
  refuses(
    `a map of over ${most} ${what}`,
    () => ({
      "main.yaml": JSON.stringify({
        inputs_file: "inputs.json",
        nodes: [{ id: "each", type: "map", over: "${inputs.items}", separate_runs, steps: [AGENT] }],
      }),
      "inputs.json": JSON.stringify({ items: Array(most + 1).fill(0) }),
    }),
    [INIT, ["next"]],
    0,
    new RegExp(`gives ${most + 1} items, and the limit is ${most}`),
  );
}

refuses(
  "more attempts than limits.steps",
  () => ({
    "main.yaml": flow({
      id: "spin",
      type: "builtin",
      call: "set",
      with: {},
      max_visits: 1e6,
      routes: [{ when: "a == b", to: "end" }, { to: "spin" }],
    }),
    "maestro.config.yaml": "limits: { steps: 50 }",
  }),
  [INIT, ["next"]],
  0,
  /"action":"failed".*50.*limits\.steps/,
);

refuses(
  "over 1,000 retries",
  () => ({ "main.yaml": flow({ ...AGENT, retries: 1001 }) }),
  [INIT],
  1,
  /retries.*1,?000/,
);

refuses(
  "over 2,000 edits to a workflow, however they are split",
  () => {
    const overlay = JSON.stringify({ extends: "main.yaml", edits: Array(401).fill({ remove: "work" }) });
    const overlays = [1, 2, 3, 4, 5].map((name) => [`.maestro/overlays/${name}.json`, overlay]);
    return { "main.yaml": flow(AGENT), ...Object.fromEntries(overlays) };
  },
  [INIT],
  1,
  /main\.yaml are over the limit of 2000 edits.*overlays\/5\.json/,
);
