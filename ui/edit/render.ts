/**
 * Writes new values as a person would: short collections on one line, long text as a block.
 *
 * @module
 */
import { Document, isScalar, type Node, parseDocument, Scalar } from "yaml";
import { isValues, type Json } from "../../engine/base/json.ts";

/** `json` always reads back as written, wherever it stands; `yaml` reads better. */
export type Style = "yaml" | "json";

/** A value after its key or dash: what stays on that line, and the lines below it, not yet indented. */
export interface Rendered {
  head: string;
  body: string[];
}

const INLINE_WIDTH = 76;
const FOLD_WIDTH = 100;

/** A value on one line. `flow` is whether it stands inside brackets or braces. */
export function inline(value: Json, style: Style, flow: boolean): string {
  if (Array.isArray(value)) return `[${value.map((item) => inline(item, style, true)).join(", ")}]`;
  if (isValues(value)) {
    const pairs = Object.entries(value).map(([k, v]) =>
      `${inline(k, style, true)}: ${inline(v, style, true)}`
    );
    return pairs.length ? `{ ${pairs.join(", ")} }` : "{}";
  }
  return style === "yaml" && typeof value === "string" && isPlain(value, flow)
    ? value
    : JSON.stringify(value);
}

/** A value outside brackets. Text keeps the quotes or block style of `old`, the node it replaces. */
export function block(value: Json, style: Style, old?: Node): Rendered {
  if (style === "json") return { head: inline(value, style, false), body: [] };
  if (typeof value === "string") return text(value, old);
  if (value === null || typeof value !== "object") return { head: inline(value, style, false), body: [] };
  const head = inline(value, style, false);
  const items = Object.values(value);
  const flat = items.every((item) => typeof item !== "object" && !String(item).includes("\n"));
  if (flat && head.length <= INLINE_WIDTH) return { head, body: [] };
  return { head: "", body: collection(value, style) };
}

/** The lines of one `key: value`, or, with no key, of one `- value`. */
export function entry(key: string | undefined, value: Json, style: Style, expand = false): string[] {
  const rendered = expand && isValues(value) && Object.keys(value).length
    ? { head: "", body: collection(value, style) }
    : block(value, style);
  const body = rendered.body.map((line) => line && `  ${line}`);
  if (key !== undefined) return [`${inline(key, style, false)}: ${rendered.head}`.trimEnd(), ...body];
  return rendered.head ? [`- ${rendered.head}`, ...body] : [`-${body[0].slice(1)}`, ...body.slice(1)];
}

/** Lists whose items are steps or branches, which grow and so are never squeezed onto one line. */
export const ROOMY_LISTS: ReadonlySet<unknown> = new Set(["nodes", "steps", "branches"]);

function collection(value: Json[] | Record<string, Json>, style: Style, roomy = false): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => entry(undefined, item, style, roomy));
  return Object.entries(value).flatMap(([key, item]) =>
    ROOMY_LISTS.has(key) && Array.isArray(item) && item.length
      ? [`${key}:`, ...collection(item, style, true).map((line) => line && `  ${line}`)]
      : entry(key, item, style)
  );
}

/** Text on one line, in the quotes of the node that it replaces. */
export function quotedLike(old: Node | undefined, value: string, style: Style, flow: boolean): string {
  const type = isScalar(old) && style === "yaml" ? old.type : undefined;
  if (type === Scalar.QUOTE_SINGLE && !value.includes("\n")) return `'${value.replaceAll("'", "''")}'`;
  return inline(value, type === Scalar.QUOTE_DOUBLE ? "json" : style, flow);
}

function text(value: string, old: Node | undefined): Rendered {
  const type = isScalar(old) ? old.type : undefined;
  const wasBlock = type === Scalar.BLOCK_FOLDED || type === Scalar.BLOCK_LITERAL;
  if (/^\S/.test(value) && (wasBlock || value.includes("\n"))) {
    const scalar = Object.assign(new Scalar(value), { type: wasBlock ? type : Scalar.BLOCK_LITERAL });
    const lineWidth = type === Scalar.BLOCK_FOLDED ? FOLD_WIDTH : 0;
    const [head, ...body] = new Document([scalar]).toString({ lineWidth }).slice(2, -1).split("\n");
    return { head, body: body.map((line) => line.slice(2)) };
  }
  return { head: quotedLike(old, value, "yaml", false), body: [] };
}

/** Whether text needs no quotes, in YAML 1.1 too, where `yes` and `1:30` are not text. */
function isPlain(value: string, flow: boolean): boolean {
  if (/[\n\t]|^\s|\s$|^$/.test(value) || (flow && /[,[\]{}]/.test(value))) return false;
  return (["1.1", "1.2"] as const).every((version) => {
    const { contents, errors } = parseDocument(value, { version });
    return !errors.length && isScalar(contents) && contents.value === value;
  });
}
