// What every harness must do. A new one adds its events to native_events.ts.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { HARNESSES } from "../../cli/harnesses/all.ts";
import { HEADLESS_NAMES } from "../../cli/harnesses/names.ts";
import { TestProject } from "../support/cli.ts";
import { NATIVE_EVENTS } from "./native_events.ts";

const FLOW = `nodes:
  - { id: a, instruction: Work, outputs: { n: number }, tools: [Read], next: s }
  - { id: s, type: script, run: ["true"] }
`;

Deno.test("--harness takes those with a headless client", () => {
  const headless = Object.values(HARNESSES).filter(({ headless }) => headless);
  deepStrictEqual(
    new Set(headless.flatMap(({ name, aliases = [] }) => [name, ...aliases])),
    new Set(HEADLESS_NAMES),
  );
});

for (const [name, harness] of Object.entries(HARNESSES)) {
  const native = NATIVE_EVENTS[name];

  /** A started run. `fire` gives the answer to the last of its events. */
  const started = async () => {
    const project = new TestProject({ "main.yaml": FLOW });
    await project.text("init", "--slug", "demo", "--workflow", "main.yaml");
    const fire = async (...events) => {
      let answer;
      for (const event of events) {
        const { code, stdout, stderr } = await project.call(["hook", name], { stdin: JSON.stringify(event) });
        deepStrictEqual([code, stderr], [0, ""]);
        answer = stdout ? JSON.parse(stdout) : undefined;
      }
      return answer;
    };
    return Object.assign(project, { fire });
  };

  Deno.test(`${name}: it installs only to its own paths, passes the doctor's look and uninstalls`, async () => {
    using project = new TestProject();
    const { changes } = await project.json("install", name, "--mcp", "--stack", "none", "--json");
    const paths = changes.map(({ path }) => path).filter((path) => !path.startsWith(".maestro/"));
    ok(paths.includes(`${harness.skillFolder}/maestro/SKILL.md`));
    deepStrictEqual(paths.filter((path) => !harness.paths.some((own) => path.startsWith(own))), []);
    const { findings } = JSON.parse((await project.call(["doctor", "--json"])).stdout);
    deepStrictEqual(findings.filter(({ message }) => paths.some((path) => message.includes(path))), []);
    await project.text("uninstall");
    deepStrictEqual(paths.filter((path) => project.exists(path)), []);
  });

  Deno.test(`${name}: a result is recorded, and the lead is kept at work until the person speaks`, async () => {
    using run = await started();
    await run.fire(native.shell("maestro next --slug demo"));
    const action = await run.json("next", "--slug", "demo");
    await run.fire(...native.workerStarts(action), ...native.workerEnds(action, 'Done.\n{"n": 4}'));
    const { outputs, via } = JSON.parse(run.read(".maestro/runs/demo/state.yaml")).steps.a;
    deepStrictEqual([outputs, via], [{ n: 4 }, "hook"]);
    match(native.nudge(await run.fire(native.leadStops())), /"demo" is not finished/);
    equal(await run.fire(native.personSpeaks("Hold on"), native.leadStops()), undefined);
  });

  Deno.test(`${name}: a lead, over MCP too, can neither write the ledger nor answer for the person`, async () => {
    using run = await started();
    equal(await run.fire(native.shell("maestro answer")), undefined);
    await run.fire(native.mcp("next", { slug: "demo" }));
    match(native.denial(await run.fire(native.shell("maestro answer"))), /not yours to run/);
    match(
      native.denial(await run.fire(native.write(".maestro/runs/demo/state.yaml"))),
      /Only Maestro writes/,
    );
    equal(await run.fire(native.write("notes.md")), undefined);
  });

  Deno.test(`${name}: a worker is held to its tools, and cannot answer for the person or move the run`, async () => {
    using run = await started();
    await run.fire(native.shell("maestro next --slug demo"));
    await run.fire(...native.workerStarts(await run.json("next", "--slug", "demo")));
    const denial = async (command) => native.denial(await run.fire(native.workerShell(command)));
    equal(await denial("cat a.txt"), undefined);
    match(await denial("make"), /may use only these tools: Read/);
    match(await denial("maestro answer"), /not yours to run/);
    match(await denial("maestro next --slug demo"), /does not move the run/);
  });

  Deno.test(`${name}: an event with any field missing or of another type decodes without an error`, () => {
    const action = { prompt: "Read a.md" };
    for (
      const event of [
        native.shell("ls"),
        native.write("a"),
        native.leadStops(),
        ...native.workerEnds(action, ""),
      ]
    ) {
      ok(harness.hooks.decode(event));
      for (const key of Object.keys(event)) {
        for (const value of [undefined, null, 7, [null], {}]) {
          harness.hooks.decode({ ...event, [key]: value });
        }
      }
    }
  });
}
