import { deepEqual, equal } from "node:assert/strict";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { workflowJsonSchema } from "../../engine/workflow/schema/json_schema.ts";
import { generatedSchemas, SCHEMAS_FOLDER } from "../../tools/schemas.ts";
import { EVERY_CONSTRUCT, nodes } from "./support.ts";
import { Validator } from "@cfworker/json-schema";

Deno.test("the files in schemas/ are current", () => {
  for (const [name, text] of generatedSchemas()) {
    equal(Deno.readTextFileSync(new URL(name, SCHEMAS_FOLDER)), text, "Run: deno run -A tools/schemas.ts");
  }
});

Deno.test("an editor accepts every construct, and refuses another type's key at any depth", () => {
  const validator = new Validator(workflowJsonSchema(), "7");
  const check = (text) => validator.validate(readDocument("w.yaml", text).value);
  deepEqual(check(EVERY_CONSTRUCT).errors, []);
  equal(check(nodes("id: a, instruction: x, run: [x]")).valid, false);
  equal(check(nodes("id: a, type: dag, steps: [{id: b, type: gate, retries: 1}]")).valid, false);
});
