// An OpenAPI 3 contract, checked by Redocly's linter. It sees only the project's files, and fetches nothing.
import { type DocumentPath, isValues, type Json, own } from "../../../engine/pack.ts";
import { DataFile } from "./data_file.ts";
import { type ValidationReport, type Validator, validator } from "./report.ts";

export const validateOpenapi: Validator<unknown, { operation_count: number }> = validator(
  { operation_count: 0 },
  async (report) => {
    const root = readPart(report);
    if (!root) return;
    const version = isValues(root.value) ? root.value.openapi : undefined;
    if (typeof version !== "string" || !/^3\.[012]\.\d+/.test(version)) {
      return root.error(["openapi"], '"openapi" must be a full version of OpenAPI 3: write "openapi: 3.1.0"');
    }
    const parts = new Map<string, DataFile | undefined>([[report.path, root]]);
    const { lintContract } = await import("./openapi_linter.ts");
    const { problems, operations } = await lintContract(report.path, (path, isData) => {
      if (report.files.kind(path) !== "file") return undefined;
      // Our own reader goes first, for its limits and for the lines that problems are placed on.
      if (isData && !parts.has(path)) parts.set(path, readPart(report.on(path)));
      return isData && !parts.get(path) ? undefined : report.files.read(path);
    });
    for (const { level, file, at, message } of problems) {
      const part = parts.get(file) ?? root;
      part[level](pathIn(part.value, at), message);
    }
    return { operation_count: operations };
  },
);

/** A JSON Pointer does not tell an index from a key such as "200". */
function pathIn(value: Json | undefined, [key, ...rest]: string[]): DocumentPath {
  if (key === undefined) return [];
  if (Array.isArray(value)) return [Number(key), ...pathIn(value[Number(key)], rest)];
  return [key, ...pathIn(isValues(value) ? own(value, key) : undefined, rest)];
}

function readPart(report: ValidationReport): DataFile | undefined {
  return DataFile.read(report, /\.json$/i.test(report.path) ? "json" : "yaml");
}
