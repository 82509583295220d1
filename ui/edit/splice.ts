/**
 * Writes one change into YAML text by replacing the fewest characters. The rest is never re-serialised.
 *
 * @module
 */
import {
  CST,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  parseDocument,
  Scalar,
  visit,
} from "yaml";
import type { Document, Node, Pair, YAMLMap, YAMLSeq } from "yaml";
import type { Json } from "../../engine/base/json.ts";
import type { DocumentPath } from "../../engine/workflow/problem.ts";
import type { ValueChange } from "./changes.ts";
import { block, entry, inline, quotedLike, ROOMY_LISTS, type Style } from "./render.ts";
import { wrappedLike } from "./wrapping.ts";

type Collection = YAMLMap | YAMLSeq;

/** One entry of a collection, from its key or dash to the last character of its value. */
interface Span {
  start: number;
  end: number;
}

/** `undefined` when the text has no node at the change's path, as below an alias. */
export function splice(text: string, change: ValueChange, style: Style): string | undefined {
  const document = parseDocument(text, { keepSourceTokens: true });
  const { contents: root, errors } = document;
  if (errors.length) return undefined;
  if (change.kind === "insert" || change.kind === "swap") {
    const collection = nodeAt(root, change.path);
    if (!isCollection(collection)) return undefined;
    if (change.kind === "insert") return insert(text, collection, change, style);
    const [a, b] = [change.first, change.second].map((index) => spanOf(text, collection, index, true));
    return cut(cut(text, b, text.slice(a.start, a.end)), a, text.slice(b.start, b.end));
  }
  const parent = nodeAt(root, change.path.slice(0, -1));
  if (!change.path.length || !isCollection(parent)) return undefined;
  const index = indexIn(parent, change.path.at(-1)!);
  if (index < 0) return undefined;
  if (change.kind === "remove") {
    const freed = withoutAliasesInto(document, text, spanOf(text, parent, index), style);
    return freed === text ? remove(text, parent, index) : splice(freed, change, style);
  }
  if (change.kind === "replace") {
    return reword(text, valueOf(parent.items[index]), change) ??
      replace(text, parent, index, change.value, style);
  }
  const [start, end] = ((parent.items[index] as Pair).key as Node).range!;
  return cut(text, { start, end }, inline(change.key, style, Boolean(parent.flow)));
}

export function nodeAt(root: unknown, path: DocumentPath): Node | undefined {
  let node = root;
  for (const key of path) node = isCollection(node) ? valueOf(node.items[indexIn(node, key)]) : undefined;
  return isNode(node) ? node : undefined;
}

/** Writes out each alias whose anchor is about to be removed. */
function withoutAliasesInto(document: Document, text: string, { start, end }: Span, style: Style): string {
  const goes = ({ range }: Node): boolean => start <= range![0] && range![0] < end;
  const orphans: [Node, Json][] = [];
  visit(document, {
    Alias(_, alias) {
      const source = alias.resolve(document)!;
      if (goes(source) && !goes(alias)) orphans.push([alias, source.toJS(document)]);
    },
  });
  return orphans.reduceRight(
    (rest, [{ range }, value]) => cut(rest, { start: range![0], end: range![1] }, inline(value, style, true)),
    text,
  );
}

/** Changes words of a text that its author wrapped, and leaves the wrapping alone. */
function reword(
  text: string,
  old: Node | undefined,
  { path, value }: ValueChange & { kind: "replace" },
): string | undefined {
  if (!isScalar(old) || typeof old.value !== "string" || typeof value !== "string") return undefined;
  const start = old.type === Scalar.BLOCK_FOLDED ? lineEnd(text, old.range![0]) : old.range![0];
  const span = { start, end: endOf(text, old) };
  const source = text.slice(span.start, span.end);
  const words = source.trim().includes("\n") && old.type !== Scalar.BLOCK_LITERAL &&
    wrappedLike(source, old.value, value);
  if (!words) return undefined;
  const written = cut(text, span, words);
  const { contents, errors } = parseDocument(written);
  const read = nodeAt(contents, path);
  return !errors.length && isScalar(read) && read.value === value ? written : undefined;
}

function replace(text: string, parent: Collection, index: number, value: Json, style: Style): string {
  const item = parent.items[index];
  const old = valueOf(item);
  const span = spanOf(text, parent, index);
  const empty = !old || old.range![0] === old.range![1];
  const afterMark = isPair(item) ? text.indexOf(":", (item.key as Node).range![1]) + 1 : span.start + 1;
  if (parent.flow) {
    const written = typeof value === "string"
      ? quotedLike(old, value, style, true)
      : inline(value, style, true);
    if (empty) return cut(text, { start: afterMark, end: span.end }, ` ${written}`);
    return cut(text, { start: old.range![0], end: span.end }, written);
  }
  const column = columnOf(text, span.start);
  if (isSeq(parent) && (isCollection(old) || typeof value === "object")) {
    return cut(text, span, indented(entry(undefined, value, style), column).trimStart());
  }
  const { head, body } = block(value, style, old);
  // The old value's first line may end in a comment, so its head and its body are replaced apart.
  let top: Span = { start: afterMark, end: afterMark };
  let depth = column + 2;
  if (isBlockScalar(old)) {
    top = { start: old.range![0], end: old.range![0] + /^\S+/.exec(text.slice(old.range![0]))![0].length };
    depth = /^ +(?=\S)/m.exec(text.slice(lineEnd(text, top.end), span.end))?.[0].length ?? depth;
  } else if (!empty && !(isCollection(old) && !old.flow)) top = { start: old.range![0], end: span.end };
  const below = lineEnd(text, top.end);
  const rest = { start: below, end: Math.max(below, lineEnd(text, span.end)) };
  const lead = text.slice(afterMark, top.start);
  // A list that becomes a map, say, has no lines for its comments, so they follow it.
  const comments = isCollection(old) ? commentsIn(text.slice(rest.start, rest.end)) : [];
  const lines = [indented(body, depth), indented(comments, column)].filter(Boolean);
  const written = cut(text, rest, lines.map((part) => `\n${part}`).join(""));
  return cut(written, { start: afterMark, end: top.end }, head ? (lead || " ") + head : lead.trimEnd());
}

function commentsIn(source: string): string[] {
  const tokens = [...new Lexer().lex(source)];
  return tokens.filter((token, index) => token.startsWith("#") && tokens[index - 1] !== CST.SCALAR);
}

function insert(
  text: string,
  parent: Collection,
  { path, index, key, value }: ValueChange & { kind: "insert" },
  style: Style,
): string {
  const place = Math.min(index, parent.items.length);
  const near = spanOf(text, parent, Math.max(place - 1, 0));
  const column = columnOf(text, near.start);
  if (parent.flow) {
    const written = (key === undefined ? "" : `${inline(key, style, true)}: `) + inline(value, style, true);
    const gap = startsLine(text, near.start) ? `,\n${" ".repeat(column)}` : ", ";
    return place ? put(text, near.end, gap + written) : put(text, near.start, written + gap);
  }
  const lines = indented(entry(key, value, style, key === undefined && ROOMY_LISTS.has(path.at(-1))), column);
  const spaced = isSeq(parent) && parent.items.length > 1 &&
    /\n[ \t]*\n/.test(text.slice(spanOf(text, parent, 0).end, spanOf(text, parent, 1).start));
  const gap = spaced ? "\n\n" : "\n";
  if (place) return put(text, lineEnd(text, near.end), gap + lines);
  return put(text, near.start, lines.trimStart() + gap + " ".repeat(column));
}

function remove(text: string, parent: Collection, index: number): string {
  const span = spanOf(text, parent, index);
  const last = index === parent.items.length - 1;
  const ownLines = startsLine(text, span.start) &&
    /^\s*,?\s*(#.*)?$/.test(text.slice(span.end, lineEnd(text, span.end)));
  if (parent.flow && last && index > 0) {
    const comma = spanOf(text, parent, index - 1).end;
    const between = text.slice(comma, span.start).replace(",", "");
    return cut(text, { start: comma, end: span.end }, between.includes("#") ? between : "");
  }
  if (!ownLines && !last) {
    const next = spanOf(text, parent, index + 1).start;
    // Comments on the lines between belong to the next entry.
    const between = text.slice(Math.min(lineEnd(text, span.end), next), next);
    return cut(text, { start: span.start, end: next }, between.includes("#") ? between : "");
  }
  let start = span.start - columnOf(text, span.start);
  const end = Math.min(lineEnd(text, span.end) + 1, text.length);
  if (text.slice(start - 2, start) === "\n\n" && (last || text[end] === "\n")) start--;
  return cut(text, { start, end }, "");
}

/** With `wholeLine`, a comment that ends the entry's last line is part of it. */
function spanOf(text: string, parent: Collection, index: number, wholeLine = false): Span {
  const item = parent.items[index];
  let start = ((isPair(item) ? item.key : item) as Node).range![0];
  if (isSeq(parent) && !parent.flow) {
    const dashes = (parent.srcToken as CST.BlockSequence).items
      .flatMap((token) => token.start.filter(({ type }) => type === "seq-item-ind"));
    start = dashes[index].offset;
  }
  const end = endOf(text, item);
  return { start, end: wholeLine && !parent.flow ? lineEnd(text, end) : end };
}

/** A node's own range takes in the comments and blank lines after a block, which are not its to lose. */
export function endOf(text: string, item: unknown): number {
  const node = valueOf(item) ?? (item as Pair).key as Node;
  if (isCollection(node) && !node.flow) return endOf(text, node.items.at(-1));
  return text.slice(0, node.range![1]).trimEnd().length;
}

function valueOf(item: unknown): Node | undefined {
  const value = isPair(item) ? item.value : item;
  return isNode(value) ? value : undefined;
}

function indexIn(parent: Collection, key: string | number): number {
  if (!isMap(parent)) return typeof key === "number" && key < parent.items.length ? key : -1;
  return parent.items.findIndex((pair) => isScalar(pair.key) && String(pair.key.value) === key);
}

function isBlockScalar(node: Node | undefined): node is Scalar {
  return isScalar(node) && (node.type === Scalar.BLOCK_LITERAL || node.type === Scalar.BLOCK_FOLDED);
}

function cut(text: string, { start, end }: Span, written: string): string {
  return text.slice(0, start) + written + text.slice(end);
}

function put(text: string, at: number, written: string): string {
  return cut(text, { start: at, end: at }, written);
}

function indented(lines: string[], depth: number): string {
  return lines.map((line) => line && " ".repeat(depth) + line).join("\n");
}

function columnOf(text: string, offset: number): number {
  return offset ? offset - text.lastIndexOf("\n", offset - 1) - 1 : 0;
}

function startsLine(text: string, offset: number): boolean {
  return !text.slice(offset - columnOf(text, offset), offset).trim();
}

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}
