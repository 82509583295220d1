import { equal } from "node:assert/strict";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { edited, expectComplaints, rules, SAMPLES } from "./support.ts";

const api = (...edits) => edited("openapi.yaml", ...edits);
const SEARCH = "#/components/schemas/Search";
const ID = "{ name: id, in: path, required: true, schema: { type: integer } }";

rules("validate_openapi", { path: "openapi.yaml" }, [
  ["the sample passes", SAMPLES["openapi.yaml"]],
  ["a contract may have no paths", "openapi: 3.0.3\ninfo: { title: None, version: '1' }\npaths: {}"],
  ["sample data may hold $ref", api(["name: Oak", "$ref: x"], ["name: { type", "$ref: { type"])],
  [
    "a parameter by reference",
    api([ID, '$ref: "#/components/parameters/a~1b"'], [
      "components:\n",
      `components:\n  parameters: { a/b: ${ID} }\n`,
    ]),
  ],
  ["a schema may contain itself", api(["id: { type: integer }", `parent: { $ref: "${SEARCH}" }`])],
  ["a reference into another file", api([SEARCH, "tasks.json#/slices/1"])],
  ["a broken one", api([SEARCH, "tasks.json#/slices/2"]), ["slices/2", /points at nothing/]],
  ["a missing file", api([SEARCH, "gone.yaml"]), ["gone", /not a readable/]],
  ["a dangling reference", api([SEARCH, "#/constructor"]), ["constructor", /points at nothing/]],
  ["one under a property named like a keyword", api(["id: { type: integer }", 'value: { $ref: "#/x" }']), [
    "#/x",
    /nothing/,
  ]],
  ["an unquoted reference", api([/- \$ref: ".*"/, "- $ref: #/x"]), ["#/x", /in quotes/]],
  ["a loop", api(["  schemas:\n", '  schemas:\n    A: { $ref: "#/components/schemas/A" }\n']), [
    "A:",
    /chain/,
  ]],
  [
    "a comma that cuts a description short",
    api([
      "components:\n",
      "  /a: { get: { operationId: a, responses: { 200: { description: All, sorted } } } }\ncomponents:\n",
    ]),
    ["All, sorted", /"sorted" does not belong/],
  ],
  ["Swagger 2", 'swagger: "2.0"', ["swagger", /OpenAPI 3/]],
  ["a numeric version", api(["1.0.0", "1.0"]), ["version", /in quotes/]],
  ["a repeated operation id", api(["saveSearch", "deleteSearch"]), ["deleteSearch", /used twice/]],
  ["a renamed parameter", api(["name: id", "name: key"]), ["key", /no \{key\}/], [
    "delete",
    /declare \{id\}/,
  ]],
  ["an optional path parameter", api(["path, required: true", "path"]), ["name: id", /required: true/]],
  ["a router's path", api(["/searches:", "/searches/:x:"]), [":x", /not a path template/]],
  ["one route twice", api(["components:\n", "  /searches/{key}: {}\ncomponents:\n"]), [
    "{key}",
    /same route/,
  ]],
  ["an upper-case method", api(["get:", "GET:"]), ["GET", /did you mean "get"/]],
  ["a bad response", api(['"204": { description: Deleted }', "ok: {}"]), ["ok", /not a status/], [
    "ok",
    /description/,
  ]],
  ["an unknown security scheme", api(["- session", "- token"]), ["token", /not defined/]],
  ["a repeated key", api(["post:", "get:"]), ["get", /appears twice/]],
]);

Deno.test("validate_openapi: JSON is read like YAML, and a URL only warns", async () => {
  const json = JSON.stringify(readDocument("", api([SEARCH, "https://example.com/s"])).value, null, "\t");
  const outputs = await expectComplaints("validate_openapi", { path: "api.json" }, json, []);
  equal(outputs.operation_count, 3);
  equal(outputs.warning_count, 1);
});
