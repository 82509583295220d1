import { deepEqual, equal } from "node:assert/strict";
import * as fc from "fast-check";
import { compact, expand } from "../../engine/run/ledger/compaction.ts";

function fileWith(value) {
  const record = {
    id: "a",
    event: { type: "complete" },
    change: { steps: { work: { outputs: { value } } } },
  };
  return JSON.parse(JSON.stringify({ format: 2, records: [record], values: { abc: value } }));
}

Deno.test("a compacted file expands to what it was", () => {
  const lookAlikes = fc.array(fc.constantFrom("", "0", "1", "$value:abc", { text: "0" }, 0));
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), lookAlikes), (value) => {
      deepEqual(expand(JSON.parse(compact([fileWith(value)]))), fileWith(value));
    }),
    { seed: 19, numRuns: 200 },
  );
});

Deno.test("a compacted file shows each text once, and is garbled without one of them", () => {
  const file = JSON.parse(
    compact([fileWith({ branch: "fix/cart", work: { name: "fix/cart", notes: ["é"] } })]),
  );
  deepEqual(file.said, [{ branch: "fix/cart" }, { notes: "é" }]);
  equal(expand({ ...file, said: file.said.slice(1) }), undefined);
});
