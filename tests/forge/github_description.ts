// Holds requests, and a mock's answers, to GitHub's published OpenAPI description and GraphQL schema.
import { deepStrictEqual, ok } from "node:assert/strict";
import { createRequire } from "node:module";

const require = createRequire(`${Deno.env.get("MAESTRO_FORGES")}/api/`);
const read = (path: string) =>
  JSON.parse(Deno.readTextFileSync(`${Deno.env.get("MAESTRO_FORGES")}/api/node_modules/@octokit/${path}`));
const REST = read("openapi/generated/api.github.com.json");
const { buildClientSchema, parse, validate } = require("graphql");
const GRAPH = buildClientSchema(read("graphql-schema/schema.json"), { assumeValid: true });

function resolved(part) {
  return part.$ref ? resolved(part.$ref.split("/").slice(1).reduce((at, key) => at[key], REST)) : part;
}

/** The mock leaves out fields that Maestro does not read, but may invent none. */
function fits(value, reference) {
  const schema = resolved(reference);
  const choices = schema.properties ? undefined : schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (value === null) return schema.nullable === true;
  if (choices) return choices.some((choice) => fits(value, choice));
  if (Array.isArray(value)) return schema.type === "array" && value.every((item) => fits(item, schema.items));
  if (typeof value === "object") {
    return Object.entries(value).every(([key, field]) =>
      schema.properties?.[key] && fits(field, schema.properties[key])
    );
  }
  return schema.type.replace("integer", "number") === `${typeof value}` &&
    (schema.enum?.includes(value) ?? true);
}

export function checkExchange(method: string, url: URL, sent, status: number, answer) {
  if (url.pathname === "/api/graphql") return deepStrictEqual(validate(GRAPH, parse(sent.query)), []);
  const path = url.pathname.replace("/api/v3", "");
  const template = Object.keys(REST.paths).find((known) =>
    new RegExp(`^${known.replace(/\{.*?\}/g, "[^/]+")}$`).test(path)
  );
  const operation = REST.paths[template!]?.[method.toLowerCase()];
  ok(operation, `GitHub has no ${method} ${path}`);
  for (const name of url.searchParams.keys()) {
    ok(
      operation.parameters.some((parameter) => resolved(parameter).name === name),
      `${path} takes no ${name}`,
    );
  }
  const schemaOf = (part) => resolved(part).content["application/json"].schema;
  if (sent) {
    const schema = schemaOf(operation.requestBody);
    ok(
      fits(sent, schema) && (schema.required ?? []).every((key) => key in sent),
      `The body of ${method} ${path}`,
    );
  }
  ok(operation.responses[status], `${method} ${path} never answers ${status}`);
  if (status < 300) {
    ok(fits(answer, schemaOf(operation.responses[status])), `The answer to ${method} ${path}`);
  }
}
