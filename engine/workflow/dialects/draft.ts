import { isValues, type Json, own, type Values } from "../../base/json.ts";
import type { DocumentPath, Finding } from "../problem.ts";
import type { Translation } from "./translation.ts";

/** Where in the original each key of a generated mapping came from, when not from the key of that name. */
type Renames = Record<string, DocumentPath>;

/** Targets and failure policies: a node of such a name would be taken for one. */
const RESERVED_IDS = ["end", "abort", "abort-run", "ask", "continue"];
const NODE_ID = /^[a-z0-9][a-z0-9_-]*$/;

/** What a translator collects on its way: findings, node ids, and where each generated part came from. */
export class Draft {
  readonly findings: Finding[] = [];
  readonly #origins = new WeakMap<Values, { path: DocumentPath; renames: Renames }>();
  /** The last number that told each id from its namesakes. */
  readonly #ids = new Map(RESERVED_IDS.map((id) => [id, 1]));

  get failed(): boolean {
    return this.findings.some(({ level }) => level === "error");
  }

  error(code: string, message: string, path: DocumentPath, more?: Partial<Finding>): undefined {
    this.findings.push({ level: "error", code, message, path, ...more });
  }

  warn(code: string, message: string, path: DocumentPath, more?: Partial<Finding>): undefined {
    this.findings.push({ level: "warning", code, message, path, ...more });
  }

  /** A node id that no other node has, as close to `wanted` as ids allow. */
  newId(wanted: string): string {
    const base = NODE_ID.test(wanted) ? wanted : kebabCase(wanted) || "step";
    let count = this.#ids.get(base) ?? 0;
    let id = base;
    while (this.#ids.has(id)) id = `${base}-${++count}`;
    this.#ids.set(id, 1).set(base, Math.max(count, 1));
    return id;
  }

  /** Node ids for the author's own names. Those that are valid as they stand get first pick. */
  idsOf(names: Iterable<string>): Map<string, string> {
    const sorted = [...new Set(names)].sort((a, b) => Number(NODE_ID.test(b)) - Number(NODE_ID.test(a)));
    return new Map(sorted.map((name) => [name, this.newId(name)]));
  }

  /** A mapping of the native document that stands for the one at `path`. Absent and empty fields are left out. */
  part(path: DocumentPath, fields: Record<string, Json | undefined>, renames: Renames = {}): Values {
    const part = Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as Values;
    this.#origins.set(part, { path, renames });
    return part;
  }

  finish(document: Values = {}): Translation {
    return { document, findings: this.findings, origin: (path) => this.#originOf(document, path) };
  }

  #originOf(document: Values, path: DocumentPath): DocumentPath {
    let origin: DocumentPath = [];
    let value: Json | undefined = document;
    for (const key of path) {
      const renamed = isValues(value) ? own(this.#origins.get(value)?.renames, String(key)) : undefined;
      value = Array.isArray(value)
        ? value[Number(key)]
        : isValues(value)
        ? own(value, String(key))
        : undefined;
      origin = (isValues(value) && this.#origins.get(value)?.path) || [...origin, ...renamed ?? [key]];
    }
    return origin;
  }
}

function isEmpty(value: Json | undefined): boolean {
  return value === undefined || (typeof value === "object" && value !== null && !Object.keys(value).length);
}

/** `Résumé Review` and `resumeReview` become `resume-review`. Empty when no Latin letter or digit is left. */
export function kebabCase(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/([a-z0-9])([A-Z])/g, "$1-$2").toLowerCase()
    .split(/[^a-z0-9]+/).filter(Boolean).join("-");
}
