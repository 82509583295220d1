/**
 * The grammars. They are heavy, so only `useHighlight` imports this.
 *
 * @module
 */
import { common, createLowlight } from "lowlight";

export interface Token {
  text: string;
  /** The grammar's class for it, such as `hljs-keyword`. */
  kind?: string;
}

type Tree = ReturnType<typeof lowlight.highlight>["children"];

/** Longer lines are generated, and some grammars take very long over them. */
const LONGEST_LINE = 2000;
const LONGEST_TEXT = 200_000;

const lowlight = createLowlight(common);

/** The tokens of each line. `language` is a name or a file's ending; an unknown one gives `undefined`. */
export function highlight(lines: string[], language: string): Token[][] | undefined {
  const text = lines.join("\n");
  if (!lowlight.registered(language) || text.length > LONGEST_TEXT) return undefined;
  if (lines.some(({ length }) => length > LONGEST_LINE)) return undefined;
  const tokens: Token[][] = [[]];
  const walk = (nodes: Tree, kind?: string): void => {
    for (const node of nodes) {
      if (node.type === "element") walk(node.children, [node.properties.className].flat().join(" "));
      if (node.type !== "text") continue;
      node.value.split("\n").forEach((text, index) => {
        if (index) tokens.push([]);
        if (text) tokens.at(-1)!.push({ text, kind });
      });
    }
  };
  walk(lowlight.highlight(language, text).children);
  return tokens;
}
