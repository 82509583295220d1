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
  ["a broken one", api([SEARCH, "tasks.json#/slices/2"]), ["slices/2", /points at nothing/]],
  ["a missing file", api([SEARCH, "gone.yaml"]), ["gone", /not a readable/]],
  ["a dangling reference", api([SEARCH, "#/nowhere"]), ["nowhere", /points at nothing/]],
  ["one under a property named like a keyword", api(["id: { type: integer }", 'value: { $ref: "#/x" }']), [
    "#/x",
    /nothing/,
  ]],
  ["an unquoted reference", api([/- \$ref: ".*"/, "- $ref: #/x"]), ["#/x", /in quotes/]],
  ["a loop", api(["  schemas:\n", '  schemas:\n    A: { $ref: "#/components/schemas/A" }\n']), [
    "openapi",
    /circular/,
  ]],
  [
    "a comma that cuts a description short",
    api([
      "components:\n",
      "  /a: { get: { operationId: a, responses: { 200: { description: All, sorted } } } }\ncomponents:\n",
    ]),
    ["All, sorted", /`sorted` is not expected/],
  ],
  ["Swagger 2", 'swagger: "2.0"', ["swagger", /OpenAPI 3/]],
  ["a numeric version", api(["1.0.0", "1.0"]), ["version", /Expected type `string`/]],
  ["a repeated operation id", api(["saveSearch", "deleteSearch"]), ["delete:", /unique `operationId`/]],
  ["a renamed parameter", api(["name: id", "name: key"]), ["key", /`key` is not used/], [
    "delete",
    /does not define .*\{id\}/,
  ]],
  ["an optional path parameter", api(["path, required: true", "path"]), ["name: id", /required: true/]],
  ["a router's path", api(["/searches:", "/searches/:x:"]), [":x", /not a path template/]],
  ["one route twice", api(["components:\n", "  /searches/{key}: {}\ncomponents:\n"]), [
    "{key}",
    /already exists/,
  ]],
  ["an upper-case method", api(["get:", "GET:"]), ["GET", /did you mean "get"/]],
  ["a bad response", api(['"204": { description: Deleted }', "ok: {}"]), ["ok", /not expected/], [
    "ok",
    /not a status/,
  ]],
  ["a misspelt schema type", api(["type: integer", "type: int"]), ["type: int", /one of the following/]],
  ["an unknown security scheme", api(["- session", "- token"]), ["token", /no `token` security scheme/]],
  ["a repeated key", api(["post:", "get:"]), ["get", /appears twice/]],
]);

Deno.test("validate_openapi: JSON is read like YAML, and a URL only warns", async () => {
  const json = JSON.stringify(readDocument("", api([SEARCH, "https://example.com/s"])).value, null, "\t");
  const outputs = await expectComplaints("validate_openapi", { path: "api.json" }, json, []);
  equal(outputs.operation_count, 3);
  equal(outputs.warning_count, 1);
});

Deno.test("validate_openapi: a contract split over files is followed, and a fault is placed in its own file", async () => {
  const root = 'openapi: 3.0.3\ninfo: { title: Cups, version: "1" }\npaths:\n' +
    "  /cups: { $ref: my paths/cups.yaml }\n  /mugs: { get: { $ref: mugs.json } }\n";
  const parts = {
    "api/my paths/cups.yaml":
      '\uFEFFget:\r\n  operationId: cups\r\n  responses: { "200": { $ref: "../ok.yml#/Ok" } }\r\n',
    "api/mugs.json": '{ "operationId": "mugs", "responses": { "200": { "description": "Mugs" } } }',
    "api/ok.yml":
      "Ok:\n  description: Cups\n  headers: { N: { schema: { maximum: 18446744073709551615 } } }\n",
  };
  const check = (more, expected) =>
    expectComplaints("validate_openapi", { path: "api/openapi.yaml" }, root, expected, { ...parts, ...more });
  equal((await check({}, [])).operation_count, 2);
  await check({ "api/ok.yml": "Ok:\n  description: Cups\n  contnet: {}" }, [[
    "contnet",
    /^api\/ok\.yml:3: .*"content"/,
  ]]);
  await check({ "api/ok.yml": "Ok: { $ref: ../../outside.yaml }" }, [[
    "ok.yml",
    /outside.yaml" is not a readable/,
  ]]);
});

Deno.test("validate_openapi: nothing is fetched", async () => {
  let requests = 0;
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    requests++;
    return new Response("type: string");
  });
  const text = api([SEARCH, `http://127.0.0.1:${server.addr.port}/search.yaml`]);
  equal((await expectComplaints("validate_openapi", { path: "openapi.yaml" }, text, [])).warning_count, 1);
  equal(requests, 0);
});
