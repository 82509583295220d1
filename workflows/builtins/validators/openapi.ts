// An OpenAPI 3 contract's outline, paths and operations. Schemas are checked only for their references.
import {
  didYouMean,
  type DocumentPath,
  isValues,
  type Json,
  own,
  type Values,
} from "../../../engine/pack.ts";
import { DataFile } from "./data_file.ts";
import { checkUnique } from "./fields.ts";
import { RefResolver, type RefTarget } from "./openapi_refs.ts";
import { validator } from "./report.ts";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
const LOCATIONS = ["path", "query", "header", "cookie", "querystring"];
const FIELDS = {
  root: "openapi info jsonSchemaDialect servers paths webhooks components security tags externalDocs $self"
    .split(" "),
  pathItem: [...METHODS, ..."$ref summary description servers parameters additionalOperations".split(" ")],
  operation: [
    ..."tags summary description externalDocs operationId parameters requestBody".split(" "),
    ..."responses callbacks deprecated security servers".split(" "),
  ],
  response: "summary description headers content links $ref".split(" "),
};
const STATUS = /^(?:[1-5](?:\d\d|XX)|default)$/;
const TEMPLATE = /\{([^{}]*)\}/g;

export const validateOpenapi = validator({ operation_count: 0 }, (report) => {
  const file = DataFile.read(report, /\.json$/i.test(report.path) ? "json" : "yaml");
  if (!file) return;
  if (!isValues(file.value)) {
    return file.error([], 'the contract must be a map with "openapi", "info" and "paths"');
  }
  return { operation_count: new Contract(file, file.value, new RefResolver(file, report)).check() };
});

class Contract {
  private operations: RefTarget[] = [];

  constructor(private file: DataFile, private root: Values, private references: RefResolver) {}

  /** Gives the number of operations. */
  check(): number {
    const { file, root } = this;
    const top = { value: root, at: [] };
    if (typeof root.openapi !== "string" || !/^3\.\d+\.\d+/.test(root.openapi)) {
      file.error(["openapi"], '"openapi" must be a full version of OpenAPI 3: write "openapi: 3.1.0"');
      if (root.swagger) return 0;
    }
    this.checkFields(top, FIELDS.root);
    const info = this.map(root.info, ["info"]);
    if (info) ["title", "version"].forEach((key) => this.requireText(info, key));
    this.checkSecurity(top);
    this.references.checkAll();

    if (root.paths !== undefined || root.webhooks === undefined) this.checkPaths();
    if (root.webhooks !== undefined) {
      for (const [, value, at] of entriesOf(this.map(root.webhooks, ["webhooks"]))) {
        this.checkPathItem(value, at);
      }
    }
    const ids = this.operations.map(({ value: { operationId: id } }) =>
      typeof id === "string" ? id : undefined
    );
    checkUnique(file, ids, (index) => [...this.operations[index].at, "operationId"]);
    return this.operations.length;
  }

  private checkPaths(): void {
    const routes = new Map<string, string>();
    for (const [path, value, at] of entriesOf(this.map(this.root.paths, ["paths"]))) {
      if (
        !path.startsWith("/") ||
        /[{}?#]|\/:/.test(path.replace(TEMPLATE, (whole, name) => name ? "_" : whole))
      ) {
        this.file.error(at, `"${path}" is not a path template: write it like /items/{id}, with no query`);
      }
      const route = path.replace(TEMPLATE, "{}");
      if (routes.has(route)) {
        this.file.error(at, `"${path}" is the same route as "${routes.get(route)}": merge them`);
      } else routes.set(route, path);
      this.checkPathItem(value, at, Array.from(path.matchAll(TEMPLATE), (match) => match[1]).filter(Boolean));
    }
  }

  /** `names` are those in the path's template. */
  private checkPathItem(value: Json, at: DocumentPath, names: string[] = []): void {
    const item = this.resolved(value, at);
    if (!item) return;
    this.checkFields(item, FIELDS.pathItem);
    const shared = this.checkParameters(item, names);
    for (const method of METHODS.filter((method) => method in item.value)) {
      const operation = this.map(item.value[method], [...item.at, method]);
      if (!operation) continue;
      this.checkOperation(operation);
      const declared = [...shared, ...this.checkParameters(operation, names)];
      // A parameter in another file may be the missing one.
      if (declared.includes(undefined)) continue;
      for (const name of names.filter((name) => !declared.includes(name))) {
        const parameter = `{name: ${name}, in: path, required: true, schema: …}`;
        this.file.error(
          operation.at,
          `"${method}" does not declare {${name}}: add ${parameter} to "parameters"`,
        );
      }
    }
  }

  private checkOperation(operation: RefTarget): void {
    const { value, at } = operation;
    this.operations.push(operation);
    this.checkFields(operation, FIELDS.operation);
    this.checkSecurity(operation);
    if (value.operationId !== undefined) this.requireText(operation, "operationId");
    else {this.file.warn(
        at,
        `"${at.at(-1)}" has no "operationId": add one, since generated code is named after it`,
      );}
    const body = value.requestBody !== undefined && this.resolved(value.requestBody, [...at, "requestBody"]);
    if (body) this.map(body.value.content, [...body.at, "content"]);

    const responses = this.map(value.responses, [...at, "responses"]);
    const entries = entriesOf(responses);
    if (responses && entries.length === 0) {
      this.file.error(responses.at, '"responses" is empty: describe each one');
    }
    for (const [status, value, at] of entries) {
      if (!STATUS.test(status)) {
        this.file.error(at, `"${status}" is not a status: write "200", "4XX" or "default"`);
      }
      const response = this.resolved(value, at);
      if (!response) continue;
      this.checkFields(response, FIELDS.response);
      this.requireText(response, "description");
    }
  }

  /** Gives the names of the path parameters, and `undefined` for each parameter that cannot be seen. */
  private checkParameters(owner: RefTarget, names: string[]): (string | undefined)[] {
    const seen = new Set<string>();
    return this.list(owner, "parameters").flatMap(([item, place]) => {
      const parameter = this.resolved(item, place);
      if (!parameter) return [undefined];
      const { value, at } = parameter;
      const name = this.requireText(parameter, "name");
      const location = typeof value.in === "string" ? value.in : "";
      if (!LOCATIONS.includes(location)) {
        this.file.error([...at, "in"], '"in" must be path, query, header or cookie');
      }
      if (("schema" in value) === ("content" in value)) {
        this.file.error(at, 'a parameter needs either "schema" or "content": give exactly one');
      }
      if (!name) return [];
      if (seen.has(`${location} ${name}`)) {
        this.file.error(place, `parameter "${name}" is declared twice: keep one`);
      }
      seen.add(`${location} ${name}`);
      if (location !== "path") return [];
      if (value.required !== true) this.file.error(at, `path parameter "${name}" must have "required: true"`);
      if (!names.includes(name)) {
        this.file.error(
          place,
          `the path has no {${name}}${didYouMean(name, names) || ": add it, or drop the parameter"}`,
        );
      }
      return [name];
    });
  }

  private checkSecurity(owner: RefTarget): void {
    const { components } = this.root;
    const schemes = isValues(components) && isValues(components.securitySchemes)
      ? components.securitySchemes
      : {};
    for (const [value, place] of this.list(owner, "security")) {
      for (const [name, , at] of entriesOf(this.map(value, place))) {
        if (own(schemes, name)) continue;
        this.file.error(at, `security scheme "${name}" is not defined: add it to components.securitySchemes`);
      }
    }
  }

  private checkFields(owner: RefTarget, known: string[]): void {
    for (const [key, , at] of entriesOf(owner).filter(([key]) => !known.includes(key))) {
      this.file.error(at, `"${key}" does not belong here${didYouMean(key, known) || ": move or remove it"}`);
    }
  }

  private requireText({ value, at }: RefTarget, key: string): string | undefined {
    const text = value[key];
    if (typeof text === "string" && text.trim() !== "") return text;
    const problem = text === undefined ? "is missing: add it" : "must be non-blank text: put it in quotes";
    this.file.error([...at, key], `"${key}" ${problem}`);
  }

  private map(value: Json | undefined, at: DocumentPath): RefTarget | undefined {
    if (isValues(value)) return { value, at };
    const subject = typeof at.at(-1) === "number" ? `each item of "${at.at(-2)}"` : `"${at.at(-1)}"`;
    this.file.error(at, `${subject} ${value === undefined ? "is missing: add it" : "must be a map"}`);
  }

  private list({ value, at }: RefTarget, key: string): [Json, DocumentPath][] {
    const items = value[key] ?? [];
    if (Array.isArray(items)) return items.map((item, index) => [item, [...at, key, index]]);
    this.file.error([...at, key], `"${key}" must be a list`);
    return [];
  }

  private resolved(value: Json, at: DocumentPath): RefTarget | undefined {
    const target = this.references.follow(value, at);
    return target && this.map(target.value, target.at);
  }
}

/** A map's entries with their places, less the `x-` extensions. */
function entriesOf(map: RefTarget | undefined): [string, Json, DocumentPath][] {
  if (!map) return [];
  return Object.entries(map.value)
    .filter(([key]) => !key.startsWith("x-"))
    .map(([key, value]) => [key, value, [...map.at, key]]);
}
