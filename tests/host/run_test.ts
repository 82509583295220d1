import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { isRunning, projectWith, script, SPAWN_FAMILY, stateOf, untilExists } from "./support.ts";

const RUN = ["run", "flow.json", "--slug", "job"];
const GATE = {
  id: "approve",
  type: "gate",
  prompt: "Ship it?",
  options: [{ id: "yes", label: "Yes", to: "end" }],
};
const RESULTS = { outputs: { results: "${steps.each.outputs.results}" } };

/** Shell code that ends only once another step has made `file`. */
const awaiting = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;

Deno.test("run takes a workflow to its end, and prints a line for each step", async () => {
  using project = projectWith(
    [
      script("greet", 'echo "{\\"text\\": \\"hi ${inputs.who}\\"}"', { next: "keep" }),
      { id: "keep", type: "builtin", call: "set", with: { text: "${steps.greet.outputs.text}" } },
    ],
    {},
    { inputs: { who: {} }, outputs: { text: "${steps.keep.outputs.text}" } },
  );
  const printed = await project.text(...RUN, "--input", "who=Zoë");
  match(
    printed,
    /started +greet\ndone +greet \([\d.]+ m?s\)\ndone +keep\nRun "job" is done\.\n {2}text: hi Zoë\n$/,
  );
  equal(stateOf(project).run.status, "done");
  const piped = await project.call(["run", "flow.json", "--inputs-file", "-", "--outputs-only"], {
    stdin: '{"who": "Al"}',
  });
  equal(piped.stdout, '{"text":"hi Al"}\n');
});

Deno.test("a failed script shows the end of its output, and exits with 1", async () => {
  for (const on_fail of ["ask", "abort"]) {
    using project = projectWith([script("test", "echo it broke >&2; exit 3", { on_fail })]);
    const { code, stdout } = await project.call(RUN);
    equal(code, 1);
    match(stdout, /failed +test .*exit code 3.*\n {4}\| it broke\n/);
  }
});

Deno.test("run parks at a gate or an agent step, claims nothing, and goes on later", async () => {
  using project = projectWith([{ id: "write", instruction: "Write", next: "approve" }, GATE]);
  const atAgent = await project.call(RUN);
  equal(atAgent.code, 5);
  match(atAgent.stdout, /"write" is an agent step\n.*--harness claude/);
  equal((await project.json("next")).action, "run_agent");
  await project.json("complete", "--step", "write");

  const atGate = await project.call(RUN, { stdin: "yes\n" });
  equal(atGate.code, 5);
  match(atGate.stdout, /^Resuming run "job".*"approve" needs a person: Ship it\? \[yes\]\n.*maestro answer/s);
  await project.json("gate-record", "--step", "approve", "--option", "yes");
  deepEqual(await project.json("run", "--slug", "job", "--json"), {
    slug: "job",
    status: "done",
    outputs: {},
  });
});

Deno.test("starting anew never takes over an old run or its decisions", async () => {
  using project = projectWith([GATE], {}, { inputs: { version: {} } });
  await project.call([...RUN, "--input", "version=1"]);
  match((await project.call([...RUN, "--input", "version=2"])).stderr, /another value of version/);
  await project.json("gate-record", "--step", "approve", "--option", "yes");
  const again = await project.call(RUN);
  equal(again.code, 3);
  match(again.stderr, /already ended/);
  equal((await project.call([...RUN, "--force"])).code, 5);

  const fresh = await Promise.all([1, 2].map(() => project.call(["run", "flow.json", "--json"])));
  deepEqual(fresh.map(({ code }) => code), [5, 5]);
  notEqual(JSON.parse(fresh[0].stdout).slug, JSON.parse(fresh[1].stdout).slug);
});

Deno.test("a dag step starts when its own needs are met, not when a wave ends", async () => {
  using project = projectWith([{
    id: "ci",
    type: "dag",
    steps: [
      script("slow", awaiting("third"), { timeout: 60 }),
      script("first", "true"),
      { id: "second", type: "builtin", call: "set", with: { a: 1 }, needs: ["first"] },
      script("third", "touch third", { needs: ["second"] }),
    ],
  }]);
  await project.text(...RUN);
});

Deno.test("limits.concurrency bounds the scripts that run at once", async () => {
  const step = script(
    "work",
    `echo + >> events; [ \${loop.index} = 1 ] && touch two; ${awaiting("two")}; sleep 0.05; echo - >> events`,
  );
  using project = projectWith([{ id: "each", type: "map", over: [1, 2, 3, 4, 5, 6], steps: [step] }], {
    "maestro.config.yaml": "limits: { concurrency: 2 }\n",
  });
  await project.text(...RUN);
  let now = 0;
  equal(Math.max(...project.read("events").trim().split("\n").map((sign) => now += Number(`${sign}1`))), 2);
});

Deno.test("a retry waits for its backoff", async () => {
  using project = projectWith([
    script("flaky", "echo x >> tries; [ $(wc -l < tries) = 2 ]", { retries: 1, backoff: 1 }),
  ]);
  const started = Date.now();
  match(await project.text(...RUN), /retrying +flaky/);
  ok(Date.now() - started >= 1000);
});

Deno.test("a branch that loses a race is stopped", async () => {
  const branch = (id, text) => ({ id, start: id, steps: [script(id, text)] });
  const branches = [branch("slow", SPAWN_FAMILY), branch("fast", awaiting("ready"))];
  using project = projectWith([
    { id: "race", type: "parallel", join: "any", branches, next: "after" },
    script("after", "while ps -o stat= -p $(head -1 pids) | grep -qv Z; do sleep 0.05; done", {
      timeout: 60,
    }),
  ]);
  await project.text(...RUN);
});

Deno.test("Ctrl-C and limits.run_seconds end all processes and leave the run resumable", async () => {
  for (const [config, code] of [["", 130], ["limits: { run_seconds: 2 }", 124]]) {
    using project = projectWith([script("a", `[ -e ready ] && exit; ${SPAWN_FAMILY}`)], {
      "maestro.config.yaml": config,
    });
    const child = project.spawn(RUN);
    await child.stdin.close();
    await untilExists(project, "ready");
    if (code === 130) child.kill("SIGINT");
    equal((await child.output()).code, code);
    deepEqual(project.read("pids").trim().split("\n").map(isRunning), [false, false, false]);
    await project.text(...RUN);
  }
});

Deno.test("child runs are driven too, and park with their own names", async () => {
  const steps = [script("work", 'echo "{\\"name\\": \\"${loop.item}\\"}"'), {
    ...GATE,
    when: "${loop.item} == web",
    next: "end",
  }];
  using project = projectWith(
    [{ id: "each", type: "map", over: ["api", "web"], separate_runs: true, steps }],
    {},
    RESULTS,
  );
  match((await project.call(RUN)).stdout, /"[^"]*approve" of job--each--web needs a person/);
  const { step } = await project.json("next", "--slug", "job--each--web");
  await project.json("gate-record", "--slug", "job--each--web", "--step", step, "--option", "yes");
  const { outputs } = await project.json(...RUN, "--json");
  deepEqual(outputs.results.map(({ name }) => name), ["api", "web"]);
});

Deno.test("a map copes with no items", async () => {
  using project = projectWith(
    [{ id: "each", type: "map", over: "uploads/*", steps: [script("a", "false")] }],
    {},
    RESULTS,
  );
  deepEqual((await project.json(...RUN, "--json")).outputs, { results: [] });
});

Deno.test("a map copes with awkward names", async () => {
  const names = [
    "two  words",
    "it's",
    'say "hi"',
    "$(touch ran)",
    "`touch ran`",
    "{a,b}",
    "${inputs.slug}",
    "é ü 日本",
    "*",
    "[x]",
  ];
  const files = Object.fromEntries(names.map((name) => [`uploads/${name}`, name]));
  const copy = script("copy", "cat ${loop.item} \"${loop.item}\" '${loop.item}'", { outputs: ["stdout"] });
  using project = projectWith(
    [{ id: "each", type: "map", over: "uploads/*", steps: [copy] }],
    files,
    RESULTS,
  );
  const { outputs } = await project.json(...RUN, "--json");
  deepEqual(outputs.results.map(({ stdout }) => stdout), names.toSorted().map((name) => name.repeat(3)));
  equal(project.exists("ran"), false);
});

Deno.test("a map copes with 10,000 items", async () => {
  const over = Array.from({ length: 10_000 }, (_, index) => index);
  const steps = [
    { id: "note", type: "builtin", call: "set", with: { n: "${loop.item}" } },
    script("sample", "echo ${loop.item} >> sampled", { when: "${loop.item} in [0, 5000, 9999]" }),
  ];
  using project = projectWith([{ id: "each", type: "map", over, steps }], {}, RESULTS);
  const { outputs } = await project.json(...RUN, "--json");
  deepEqual(outputs.results.map(({ n }) => n), over);
  equal(project.read("sampled"), "0\n5000\n9999\n");
});

Deno.test("a cached step runs again when a folder that it reads, or its skill, has changed", async () => {
  const skill = "---\nname: show\ndescription: Shows.\nentry_script: run.sh\n---\n";
  using project = projectWith([{ id: "a", type: "script", skill: "show", cache: { reads: ["data"] } }], {
    ".agents/skills/show/SKILL.md": skill,
    ".agents/skills/show/run.sh": 'cd "$MAESTRO_ROOT"; cat data/deep/n >> seen',
    "data/deep/n": "1",
  });
  const seen = async () => (await project.text("run", "flow.json"), project.read("seen"));
  deepEqual([await seen(), await seen()], ["1", "1"]);
  project.write("data/deep/n", "2");
  equal(await seen(), "12");
  project.write(".agents/skills/show/run.sh", 'printf 3 >> "$MAESTRO_ROOT/seen"');
  equal(await seen(), "123");
});
