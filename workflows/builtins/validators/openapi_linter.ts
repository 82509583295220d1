// The only file that loads Redocly, which is large. The builder's page is made without it.
import {
  BaseResolver,
  createConfig,
  isAbsoluteUrl,
  isRef,
  lintFromString,
  type NormalizedProblem,
  type Oas3Rule,
  parsePointer,
  Source,
} from "@redocly/openapi-core";
import { dirname, join } from "pathe";

/** Faults that break a generator or a client. Matters of style are left to the project's own linter. */
const RULES = {
  "struct": "error",
  "no-identical-paths": "error",
  "operation-operationId-unique": "error",
  "operation-parameters-unique": "error",
  "path-declaration-must-exist": "error",
  "path-not-include-query": "error",
  "path-parameters-defined": "error",
  "security-defined": "error",
  "operation-operationId": "warn",
  "maestro/operations": "error",
} as const;

const REMOTE = "is not checked: copy it into the contract";
const DATA_FILE = /\.(?:ya?ml|json)$/i;
const STATUS = /^(?:[1-5](?:\d\d|XX)|default|x-.*)$/;

/** Gives the text of a project file, unless it should be YAML or JSON and is not. */
export type ReadFile = (path: string, isData: boolean) => string | undefined;

export interface ContractProblem {
  level: "error" | "warn";
  file: string;
  /** The keys that lead to the place. */
  at: string[];
  message: string;
}

/** Stands in for the library's own resolver, which would read any path and fetch any URL. */
class ProjectResolver extends BaseResolver {
  constructor(private read: ReadFile) {
    super();
  }

  override resolveExternalRef(base: string | null, ref: string): string {
    return base === null || isAbsoluteUrl(ref) ? ref : join(dirname(base), ref);
  }

  override loadExternalRef(path: string): Promise<Source> {
    if (isAbsoluteUrl(path)) return Promise.reject(new Error(`"${path}" ${REMOTE}`));
    const text = this.read(path, DATA_FILE.test(path));
    return text === undefined
      ? Promise.reject(new Error(`"${path}" is not a readable YAML or JSON file: correct the path`))
      : Promise.resolve(new Source(path, text));
  }
}

export async function lintContract(
  path: string,
  read: ReadFile,
): Promise<{ problems: ContractProblem[]; operations: number }> {
  let operations = 0;
  // Counts them, and adds what the specification requires and the library's rules let by.
  const rule: Oas3Rule = () => ({
    ref({ $ref }, { report, location, type }, { node, error }) {
      // In an example or an extension, "$ref" may be a word like any other.
      if (["scalar", "SpecExtension"].includes(type.name) || node !== undefined) return;
      const message = error?.message ?? `"${$ref}" points at nothing: define it, or correct the reference`;
      report({ message, location: location.child("$ref") });
    },
    Operation: () => void operations++,
    PathItem(_, { key, report, rawLocation }) {
      if (!String(key).includes("/:")) return;
      report({
        message: `"${key}" is not a path template: write it like /items/{id}`,
        location: rawLocation,
      });
    },
    Responses(responses, { report, location }) {
      for (const status of Object.keys(responses).filter((status) => !STATUS.test(status))) {
        report({
          message: `"${status}" is not a status: write "200", "4XX" or "default"`,
          location: location.child(status),
        });
      }
    },
    Parameter(parameter, { report }) {
      if (parameter.in !== "path" || parameter.required === true) return;
      report({ message: `path parameter "${parameter.name}" must have "required: true"` });
    },
    any(node, { report, type }) {
      if (
        ["SpecExtension", "SchemaProperties"].includes(type.name) || !node || !Object.hasOwn(node, "$ref") ||
        isRef(node)
      ) return;
      report({ message: '"$ref" must be text: put it in quotes, since "#" starts a YAML comment' });
    },
  });
  // Handed over ready-made: one listed in the config is ignored wherever the library sees a `window`, as in Deno 1.
  const plugins = [{ id: "maestro", rules: { oas3: { "maestro/operations": rule } } }];
  const config = await createConfig({ rules: RULES }, { plugins });
  const externalRefResolver = new ProjectResolver(read);
  try {
    const source = read(path, true) ?? "";
    const problems = await lintFromString({ source, absoluteRef: path, config, externalRefResolver });
    return { problems: problems.filter(isFault).map(describe), operations };
  } catch (error) {
    // It gives up on references that lead only to each other, and on some values of the wrong type.
    const cause = error instanceof Error ? error.message : String(error);
    const message = `the contract cannot be followed (${cause}): check its "$ref"s and its lists`;
    return { problems: [{ level: "error", file: path, at: [], message }], operations };
  }
}

/** An operation may be open to all without saying so, and our own rule explains a bad `$ref` better. */
function isFault({ ruleId, message }: NormalizedProblem): boolean {
  return !(ruleId === "security-defined" && message.startsWith("Every operation")) &&
    !message.startsWith("Property `$ref` is not");
}

function describe({ severity, message, suggest, location: [where] }: NormalizedProblem): ContractProblem {
  const at = parsePointer(where.pointer?.replace(/^#\/?/, "") ?? "");
  return {
    level: severity === "error" && !message.endsWith(REMOTE) ? "error" : "warn",
    file: where.source.absoluteRef,
    at,
    message: message.replace(/\.$/, "") + (suggest.length ? `: did you mean "${suggest[0]}"?` : ""),
  };
}
