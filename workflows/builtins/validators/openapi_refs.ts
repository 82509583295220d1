import { dirname, join } from "pathe";
import { type DocumentPath, isValues, type Json, own, type Values } from "../../../engine/pack.ts";
import { readDocument } from "../../../engine/pack_parsers.ts";
import type { DataFile } from "./data_file.ts";
import type { ValidationReport } from "./report.ts";

export interface RefTarget<Value = Values> {
  value: Value;
  at: DocumentPath;
}

const MAX_HOPS = 64;
/** Keys that hold sample data, in which `$ref` is a word like any other. */
const LITERALS = /^(?:example|value|default|const|enum|x-.*)$/;
/** Keys whose own keys are names that the author chose. */
const NAMED =
  /^(?:properties|patternProperties|\$defs|schemas|responses|parameters|requestBodies|headers|examples)$/;

/** The `$ref`s of one contract. Those into other files of the project are looked up; URLs are never fetched. */
export class RefResolver {
  private others = new Map<string, Json | undefined>();
  private anchors = new Set<Json>();

  constructor(private file: DataFile, private report: ValidationReport) {}

  checkAll(): void {
    const found: RefTarget[] = [];
    const walk = (value: Json, at: DocumentPath, named: boolean): void => {
      if (Array.isArray(value)) {
        if (at.at(-1) !== "examples") value.forEach((item, index) => walk(item, [...at, index], false));
      } else if (isValues(value)) {
        if (!named && "$ref" in value) found.push({ value, at });
        if (!named && value.$anchor) this.anchors.add(value.$anchor);
        for (const [key, item] of Object.entries(value)) {
          if (named || !LITERALS.test(key)) walk(item, [...at, key], !named && NAMED.test(key));
        }
      }
    };
    walk(this.file.value, [], false);
    for (const { value, at } of found) this.check(value.$ref, [...at, "$ref"]);
  }

  /** What a value stands for; nothing when its reference is broken or leads to another file. */
  follow(value: Json, at: DocumentPath): RefTarget<Json> | undefined {
    const end = this.chase({ value, at });
    return end === "loop" ? undefined : end;
  }

  private chase(start: RefTarget<Json>): RefTarget<Json> | "loop" | undefined {
    let current: RefTarget<Json> | undefined = start;
    for (let hops = 0; current && isValues(current.value) && "$ref" in current.value; hops++) {
      if (hops === MAX_HOPS) return "loop";
      const ref: Json = current.value.$ref;
      current = typeof ref === "string" && ref.startsWith("#")
        ? point(this.file.value, ref.slice(1))
        : undefined;
    }
    return current;
  }

  private check(ref: Json, at: DocumentPath): void {
    const { file } = this;
    if (typeof ref !== "string" || ref === "") {
      return file.error(at, '"$ref" must be text: put it in quotes, since "#" starts a YAML comment');
    }
    if (/^[a-z][a-z0-9+.-]+:/i.test(ref)) {
      return file.warn(at, `"${ref}" is not checked: copy it into the contract`);
    }
    const [name, pointer = ""] = ref.split("#");
    if (name === "" && this.anchors.has(pointer)) return;
    const root = name === "" ? file.value : this.other(decode(name));
    if (root === undefined) {
      return file.error(at, `"${name}" is not a readable YAML or JSON file: correct the path`);
    }
    const target = point(root, pointer);
    if (!target) file.error(at, `"${ref}" points at nothing: define it, or correct the reference`);
    else if (name === "" && this.chase(target) === "loop") {
      file.error(at, `"${ref}" leads only to more references: end the chain with a definition`);
    }
  }

  private other(name: string): Json | undefined {
    const path = join(dirname(this.report.path), name);
    if (!this.others.has(path)) {
      const text = this.report.files.read(path);
      this.others.set(path, text === undefined ? undefined : readDocument(path, text).value);
    }
    return this.others.get(path);
  }
}

/** Follows a JSON Pointer. */
function point(root: Json, pointer: string): RefTarget<Json> | undefined {
  const [head, ...keys] = decode(pointer).split("/");
  if (head !== "") return;
  const at: (string | number)[] = [];
  let value: Json | undefined = root;
  for (const key of keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))) {
    at.push(Array.isArray(value) ? Number(key) : key);
    value = Array.isArray(value) ? value[Number(key)] : isValues(value) ? own(value, key) : undefined;
  }
  return value === undefined ? undefined : { value, at };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
