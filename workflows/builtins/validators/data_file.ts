import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import type * as v from "valibot";
import { type DocumentPath, type Json, tryParseJson } from "../../../engine/pack.ts";
import { checkShape, type Document, readDocument, type Salvaged } from "../../../engine/pack_parsers.ts";
import type { ValidationReport } from "./report.ts";

/** A parsed JSON or YAML file, whose issues are reported by the path of a value. */
export class DataFile {
  private constructor(private report: ValidationReport, private document: Document, readonly value: Json) {}

  /** Gives nothing, after reporting why, unless the file parses. */
  static read(report: ValidationReport, syntax: "json" | "yaml"): DataFile | undefined {
    const text = report.read();
    if (text === undefined) return;
    const document = readDocument(report.path, text);
    // YAML forgives what the programs that read a JSON file will not.
    if (syntax === "json" && tryParseJson(text) === undefined && reportBadJson(report, document)) return;
    for (const { line, message } of document.problems) report.error(line, message);
    return document.value === undefined ? undefined : new DataFile(report, document, document.value);
  }

  error(path: DocumentPath, message: string): void {
    this.report.error(this.lineOf(path), message);
  }

  warn(path: DocumentPath, message: string): void {
    this.report.warn(this.lineOf(path), message);
  }

  /** Reports where the value at `at` departs from `schema`. Gives its sound parts, so that checking goes on. */
  shape<Schema extends v.GenericSchema>(
    schema: Schema,
    value: Json | undefined = this.value,
    at: DocumentPath = [],
  ): Salvaged<v.InferOutput<Schema>> | undefined {
    // The check drops bad parts in place, and an alias may share them.
    const { salvaged, findings } = checkShape(schema, structuredClone(value));
    for (const { path, message, suggestion, code } of findings) {
      const advice = suggestion
        ? `: did you mean "${suggestion}"?`
        : code === "unknown-key"
        ? ": remove it"
        : "";
      this.error([...at, ...path], message + advice);
    }
    return salvaged;
  }

  private lineOf(path: DocumentPath): number {
    return this.document.place({ level: "error", code: "", message: "", path, atKey: true }).line;
  }
}

/** False when the fault is a limit, which the document's own problem explains. */
function reportBadJson(report: ValidationReport, { text, problems }: Document): boolean {
  if (problems[0]?.code === "too-large") return false;
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch { /* Nesting too deep for the parser; the errors before it stand. */ }
  const [first] = errors;
  const cause = first
    ? ` (${printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&").toLowerCase()})`
    : "";
  report.error(
    text.slice(0, first?.offset ?? 0).split("\n").length,
    `not valid JSON${cause}: use double quotes, and no comments, code fences or trailing commas`,
  );
  return true;
}
