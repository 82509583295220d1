import { deepEqual, throws } from "node:assert/strict";
import { parseConfig } from "../../engine/workflow/config.ts";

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
