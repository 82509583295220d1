import { deepEqual, match } from "node:assert/strict";
import { runChecks } from "../../engine/run/builtins/call.ts";
import { builtinContext } from "../../engine/runtime/builtins.ts";
import { BUILTINS, Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";

async function complaints(call: string, args, files = {}) {
  using folder = new TestProject(files);
  return await runChecks(
    BUILTINS,
    [{ call, with: { path: "a.json", ...args } }],
    await builtinContext(new Project(folder.root)),
  );
}

Deno.test("file_nonempty", async () => {
  deepEqual(await complaints("file_nonempty", {}, { "a.json": "x" }), []);
  deepEqual(await complaints("file_nonempty", {}, { "a.json": "\uFEFF \r\n" }), ['"a.json" is empty']);
  deepEqual(await complaints("file_nonempty", {}), ['"a.json" does not exist']);
  deepEqual(await complaints("file_nonempty", { path: "../a" }), ['"../a" is outside the project']);
});

Deno.test("choice_in", async () => {
  const of = async (text: string) =>
    (await complaints("choice_in", { key: "k", allowed: ["logs", 1] }, { "a.json": text })).join();
  deepEqual([await of('\uFEFF{"k": "logs"}\r\n'), await of('{"k": 1.0}')], ["", ""]);
  match(await of('{"k": "Logs"}'), /is "Logs", but must be one of "logs", 1: did you mean "logs"/);
  match(await of('{"k": ["logs"]}'), /is \["logs"\], but/);
  match(await of("{}"), /has no field "k"/);
  match(await of("[]"), /must hold a JSON object/);
  match(await of('```json\n{"k": "logs"}\n```'), /not even a code fence/);
});

Deno.test("json_schema, inline or from a file", async () => {
  const schema = {
    type: "object",
    required: ["name"],
    properties: { "née": { type: "array", items: { $ref: "#/$defs/size" } } },
    $defs: { size: { type: "number" } },
  };
  const files = (text: string) => ({ "a.json": text, "s.json": JSON.stringify(schema) });
  for (const given of [schema, "s.json"]) {
    deepEqual(await complaints("json_schema", { schema: given }, files('{"name": 1, "née": [1]}')), []);
    const [missing, mistyped, ...rest] = await complaints(
      "json_schema",
      { schema: given },
      files('{"née": [1, "x"]}'),
    );
    match(missing, /^"a.json": .*required property "name"/);
    match(mistyped, /^"a.json" at \/née\/1: .*"number"/);
    deepEqual(rest, []);
  }
  const closed = { properties: { a: { type: "string" } }, additionalProperties: false };
  const [wrong, extra, ...rest] = await complaints(
    "json_schema",
    { schema: closed },
    files('{"a": 1, "b": 1}'),
  );
  match(wrong, /at \/a: .*"string"/);
  deepEqual([extra, rest], ['"a.json" at /b: It is not allowed.', []]);
  const partly = { required: ["x"], properties: { b: false } };
  match((await complaints("json_schema", { schema: partly }, files('{"b": 1}'))).join(), /at \/b/);
  match(
    (await complaints("json_schema", { schema: "none.json" }, files("{}"))).join(),
    /Cannot read the schema/,
  );
  match(
    (await complaints("json_schema", { schema: { $ref: "#/nowhere" } }, files("{}"))).join(),
    /Cannot use the schema/,
  );
});
