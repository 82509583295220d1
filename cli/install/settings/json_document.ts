// jsonc-parser's own `modify` reformats the lines around an edit and drops comments beside a removed item,
// so edits are made here, on its syntax tree.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Json } from "../../../engine/base/json.ts";
import type { SettingsDocument } from "./entry.ts";

/** White space and comments, then a comma. */
const COMMA_AHEAD = /^(?:\s|\/\/.*(?=[\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/;

/** JSON, with comments and trailing commas or without. Lines end in `\n`. */
export class JsonDocument implements SettingsDocument {
  #root!: Node;
  #text!: string;
  readonly #indent: string;

  /** @throws {SyntaxError} With the line and column of the first fault. */
  constructor(text: string) {
    this.#load(text.trim() === "" ? "{}\n" : text);
    this.#indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  }

  get text(): string {
    return this.#text;
  }

  get value(): Json {
    return getNodeValue(this.#root);
  }

  append(at: string[], item: Json): void {
    this.#insert(this.#find(at), "", item);
  }

  set(at: string[], value: Json): void {
    this.#insert(this.#find(at.slice(0, -1)), `${JSON.stringify(at.at(-1))}: `, value);
  }

  remove(at: (string | number)[]): boolean {
    const found = this.#find(at);
    const node = found.parent!.type === "property" ? found.parent! : found;
    const container = node.parent!;
    const siblings = container.children!;
    const previous = siblings[siblings.indexOf(node) - 1];
    const text = this.#text;
    const own = text.slice(node.offset, endOf(node)).replace(/"(?:[^"\\]|\\.)*"/g, "");
    if (own.includes("/")) return false;

    let before = text.slice(0, node.offset);
    let after = text.slice(endOf(node));
    const [following, preceding] = [this.#commaAfter(node), previous && this.#commaAfter(previous)];
    if (following) after = text.slice(endOf(node), following) + text.slice(following + 1);
    else if (preceding) before = before.slice(0, preceding) + before.slice(preceding + 1);

    const gap = text.slice(previous ? endOf(previous) : container.offset + 1, node.offset);
    const closes = /^\s*[\]}]/.test(after);
    if (!previous && closes && gap.trim() === "") [before, after] = [before.trimEnd(), after.trimStart()];
    // The line break before it may be what ends a comment, so it goes only with the whole line.
    else if (/^[ \t]*\n/.test(after) || (closes && !/\/\/.*\s*$/.test(gap))) before = before.trimEnd();
    else after = after.replace(/^[ \t]+/, "");
    this.#load(before + after);
    return true;
  }

  #insert(container: Node, prefix: string, value: Json): void {
    const text = this.#text;
    const close = endOf(container) - 1;
    const last = container.children!.at(-1);
    const end = text.slice(0, close).trimEnd().length;
    const isInline = (node: Node): boolean => !text.slice(node.offset, endOf(node)).includes("\n");
    // An empty container takes the style of the one around it.
    const model = last ? container : container.parent?.parent;
    const outer = this.#indentAt(container.offset);

    let addition: string;
    if (model && isInline(model)) addition = `${last ? " " : ""}${prefix}${JSON.stringify(value)}`;
    else {
      const own = last && this.#indentAt(last.offset);
      const lineStart = `\n${own && own !== outer ? own : outer + this.#indent}`;
      addition = lineStart + prefix + JSON.stringify(value, null, this.#indent).replaceAll("\n", lineStart);
      if (isInline(container)) addition += `\n${outer}`;
    }

    let head = text.slice(0, end);
    if (last && this.#commaAfter(last)) addition += ",";
    else if (last) head = `${head.slice(0, endOf(last))},${head.slice(endOf(last))}`;
    this.#load(head + addition + text.slice(end));
  }

  #commaAfter(node: Node): number | undefined {
    const match = COMMA_AHEAD.exec(this.#text.slice(endOf(node)));
    return match ? endOf(node) + match[0].length - 1 : undefined;
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf("\n", offset) + 1))![0];
  }

  /** Of two keys with one name the last counts, as it does for the harness. */
  #find(at: (string | number)[]): Node {
    return at.reduce<Node>(
      ({ children }, step) =>
        typeof step === "number"
          ? children![step]
          : children!.findLast((property) => property.children![0].value === step)!.children![1],
      this.#root,
    );
  }

  #load(text: string): void {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    if (errors.length > 0) {
      const lines = text.slice(0, errors[0].offset).split("\n");
      const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
      throw new SyntaxError(`${fault} at line ${lines.length}, column ${lines.at(-1)!.length + 1}`);
    }
    [this.#text, this.#root] = [text, root!];
  }
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
