import { deepEqual, equal, match, throws } from "node:assert/strict";
import { parseConfig } from "../../engine/workflow/config.ts";
import { TestProject } from "../support/cli.ts";

Deno.test("config keeps the author's own keys, and versions as typed", () => {
  deepEqual(parseConfig("\uFEFFpython: 3.10\r\nlimits: {steps: 1e3, mine: 2}\r\nmodels:\r\non: True\r\n"), {
    python: "3.10",
    limits: { steps: 1000, mine: 2 },
    models: null,
    on: true,
  });
  deepEqual(parseConfig("# empty\n"), {});
});

Deno.test("every limit is a number, quoted or not", () => {
  for (const name of ["steps", "run_seconds", "concurrency", "wave"]) {
    deepEqual(parseConfig(`limits: {${name}: "2"}`), { limits: { [name]: 2 } });
    throws(() => parseConfig(`limits: {${name}: 0}`), { kind: "setup", message: new RegExp(name) });
  }
});

Deno.test("a wrong value for a key that Maestro reads is refused, with its place", () => {
  throws(() => parseConfig("a: 1\nself_serve:\n  tool: [Read]\nlimits: {steps: many}\n"), {
    kind: "setup",
    message: `Cannot read maestro.config.yaml
error: unknown-key: Unknown key "tool" in self_serve [maestro.config.yaml]
 --> maestro.config.yaml:3:3
3 |   tool: [Read]
  |   ^^^^
  = did you mean "tools"?
error: bad-type: "steps" must be a whole number from 1 to 1000000000, not "many" [maestro.config.yaml]
 --> maestro.config.yaml:4:17
4 | limits: {steps: many}
  |                 ^^^^`,
  });
  throws(() => parseConfig("a: [\n"), { kind: "setup", message: /bad-yaml.*\n --> maestro.config.yaml:1:/ });
  throws(() => parseConfig("- a\n"), { kind: "setup", message: /The file must be a map/ });
});

Deno.test("a setting that is mistyped or out of its section is refused, where it would be ignored", () => {
  const cases = [
    [
      "limits:\n  token: 5",
      /"limits.token" is not a setting: write "tokens".*\n --> maestro.config.yaml:2:3/,
    ],
    ["Limits: { tokens: 5 }", /"Limits" is not a setting: write "limits"/],
    ["self-serve: { tools: [Read] }", /write "self_serve"/],
    ["defaults: { maxVisits: 2 }", /write "max_visits"/],
    ["checkouts: { \u200Bmode: clone }", /write "mode"/],
    ["limits:\ntokens: 5", /"tokens" is not inside "limits": indent it.*\n --> maestro.config.yaml:2:1/],
    ["limits:\n  steps: 5\n\u00A0\u00A0tokens: 5", /is indented with no-break spaces/],
  ];
  for (const [text, message] of cases) throws(() => parseConfig(text), { kind: "setup", message }, text);
});

Deno.test("the author's own key may look like a setting", () => {
  const cases = [
    { limit: 5, model: "mine", default: { colour: "red" } },
    { defaults: { model: "opus", mode: "fast" }, model: "mine" },
    { models: { aliases: { defaults: "opus" } }, mine: { Limits: { tokens: 1 } } },
  ];
  for (const config of cases) deepEqual(parseConfig(JSON.stringify(config)), config);
});

Deno.test("no run starts beside a config that has another name", async () => {
  const files = {
    "w.yaml": "nodes: [{ id: a, instruction: x }]",
    "maestro.config.yml": "limits: { tokens: 5 }",
  };
  using project = new TestProject(files);
  const init = () => project.call(["init", "--slug", "demo", "--workflow", "w.yaml"]);
  match((await init()).stderr, /does not read maestro\.config\.yml\nRename it to maestro\.config\.yaml/);
  project.write("maestro.config.yaml", "");
  equal((await init()).code, 0);
});
