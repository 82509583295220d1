/**
 * Marks the functions that a usual call runs, so that V8 compiles them with their file.
 *
 * Deno caches only the code that is compiled with a file. Every other function is parsed again on its first call
 * in each process, which took a third of the time of `complete`. V8 compiles a function at once if it stands in
 * parentheses, so the functions that a rehearsal ran are rewritten that way.
 *
 * @module
 */
import { parseAst } from "rolldown/parseAst";

interface Node {
  type: string;
  start: number;
  end: number;
  [key: string]: unknown;
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** @param ran Where each function that ran ends in `code`. */
export function compileEagerly(code: string, ran: ReadonlySet<number>): string {
  const program = parseAst(code) as unknown as Node;
  const hoisted: string[] = [];

  /** A node's text, with the functions inside it rewritten. */
  const inside = (node: Node, from = node.start): string => {
    const edits = childrenOf(node).flatMap((child) => editsOf(child, node)).filter(({ start }) =>
      start >= from
    );
    let text = "";
    for (const { start, end, text: replacement } of edits.sort((a, b) => a.start - b.start)) {
      text += code.slice(from, start) + replacement;
      from = end;
    }
    return text + code.slice(from, node.end);
  };

  const editsOf = (node: Node, parent: Node): Edit[] => {
    const text = ran.has(node.end) ? rewrite(node, parent) : undefined;
    if (text !== undefined) return [{ start: node.start, end: node.end, text }];
    // A method's function has no text of its own to wrap, and nothing in a lazy function is compiled early.
    return /Function/.test(node.type) ? [] : childrenOf(node).flatMap((child) => editsOf(child, node));
  };

  const rewrite = (node: Node, parent: Node): string | undefined => {
    if (node.type === "FunctionDeclaration" && parent === program) {
      hoisted.push(`var ${(node.id as Node).name}=(${inside(node)});`);
      return ";";
    }
    if (node.type === "MethodDefinition") return rewriteMethod(node);
    const isMethod = parent.type === "MethodDefinition" || parent.method === true ||
      /^[gs]et$/.test(String(parent.kind));
    return /FunctionExpression$/.test(node.type) && !isMethod ? `(${inside(node)})` : undefined;
  };

  /** Only inside its class can a function name the private members. */
  const rewriteMethod = (method: Node): string | undefined => {
    const [key, value] = [method.key as Node, method.value as Node];
    if (method.kind !== "method" || method.static || method.computed) return undefined;
    if (/\bsuper\b/.test(code.slice(value.start, value.end))) return undefined;
    const keyword = `${value.async ? "async " : ""}function${value.generator ? "*" : ""}`;
    const expression = `(${keyword}${inside(value)})`;
    if (key.type === "PrivateIdentifier") return `#${key.name}=${expression};`;
    if (key.type !== "Identifier") return undefined;
    return `static{Object.defineProperty(this.prototype,"${key.name}",{value:${expression},writable:!0,configurable:!0})}`;
  };

  const rest = inside(program, 0);
  return hoisted.join("") + rest;
}

function childrenOf(node: Node): Node[] {
  const children = Object.values(node).flat().filter((value): value is Node =>
    typeof (value as Node | null)?.type === "string"
  );
  // A shorthand property lists one node twice.
  return [...new Set(children)];
}
