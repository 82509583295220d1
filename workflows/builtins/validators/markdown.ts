// Markdown as the validators see it: a flat list of blocks with line numbers, grouped under level-2 headings.
import markdownIt, { type Token } from "markdown-it";
import { splitFrontMatter } from "../../../engine/pack.ts";
import { nameKey } from "./section_names.ts";

export interface Block {
  kind: "heading" | "paragraph" | "row" | "code" | "html";
  /** Counted from 1. `endLine` is the last one. */
  line: number;
  endLine: number;
  /** Without markup. Line breaks are kept, and a row's cells are joined by ` | `. */
  text: string;
  /** `text` without code. */
  prose: string;
  /** The backticked spans. */
  spans: string[];
  /** Of a heading that is in no list or quotation; else 0. */
  level: number;
  /** How many lists and quotations are around it. */
  depth: number;
  /** Set on the block that starts an item of an outermost list. */
  item?: "bullet" | "numbered";
}

export interface Section {
  title: string;
  /** The title as it is compared. */
  key: string;
  line: number;
  blocks: Block[];
}

export interface Markdown {
  blocks: Block[];
  /** What comes before the first section. */
  header: Block[];
  sections: Section[];
}

const parser = markdownIt({ html: true });
// As word processors leave them: "• item", and "## Summary {#summary}".
const PASTED_BULLET = /^([ \t]*)[•●◦▪][ \t]/gm;
const EXPORTED_ANCHOR = /^(#.*)\{#[^{}\s]+\}[ \t]*$/gm;

export function parseMarkdown(text: string): Markdown {
  // Many keyboards slip a no-break space in after "#".
  const body = withoutFrontMatter(text).replaceAll("\u00A0", " ")
    .replace(PASTED_BULLET, "$1- ").replace(EXPORTED_ANCHOR, "$1");
  const blocks = flatten(parser.parse(body, {}));
  const header: Block[] = [];
  const sections: Section[] = [];
  for (const block of blocks) {
    if (block.level === 2) {
      sections.push({ title: block.text, key: nameKey(block.text), line: block.line, blocks: [] });
    } else (sections.at(-1)?.blocks ?? header).push(block);
  }
  return { blocks, header, sections };
}

/** Each line of the blocks' `text` or `prose`, with its number. */
export function linesOf(blocks: Block[], view: "text" | "prose"): { text: string; line: number }[] {
  return blocks.flatMap((block) =>
    block[view].split("\n").map((text, index) => ({ text: text.trim(), line: block.line + index }))
  );
}

export function textOf(blocks: Block[]): string {
  return blocks.map((block) => block.text).join("\n");
}

function flatten(tokens: Token[]): Block[] {
  const blocks: Block[] = [];
  let depth = 0;
  let item: Block["item"];
  const start = (kind: Block["kind"], token: Token, text = "", level = 0): void => {
    const [before, endLine] = token.map ?? [0, 1];
    const line = before + (token.type === "fence" ? 2 : 1);
    blocks.push({
      kind,
      line,
      endLine,
      text,
      prose: kind === "html" ? text : "",
      spans: [],
      level,
      depth,
      item,
    });
    item = undefined;
  };
  for (const token of tokens) {
    switch (token.type) {
      case "list_item_open":
      case "list_item_close":
      case "blockquote_open":
      case "blockquote_close":
        depth += token.nesting;
        if (depth === 0) item = undefined;
        else if (depth === 1 && token.type === "list_item_open") item = token.info ? "numbered" : "bullet";
        break;
      case "heading_open":
        start("heading", token, "", depth === 0 ? Number(token.tag.slice(1)) : 0);
        break;
      case "paragraph_open":
        start("paragraph", token);
        break;
      case "tr_open":
        start("row", token);
        break;
      case "fence":
      case "code_block":
        start("code", token, token.content);
        break;
      case "html_block":
        start("html", token, token.content.replace(/<!--[^]*?(?:-->|$)|<[^<>]*>/g, lineBreaksOf));
        break;
      case "inline":
        append(blocks[blocks.length - 1], token.children ?? []);
    }
  }
  return blocks.filter((block) => block.kind === "heading" || block.text.trim() !== "");
}

function append(block: Block, inline: Token[]): void {
  const add = (text: string, prose = text): void => {
    block.text += text;
    block.prose += prose;
  };
  if (block.text !== "") add(" | ");
  for (const { type, content } of inline) {
    if (type === "text" || type === "image") add(content.normalize());
    else if (type === "softbreak" || type === "hardbreak") add("\n");
    else if (type === "html_inline") add(lineBreaksOf(content) || (/^<br/i.test(content) ? " " : ""));
    else if (type === "code_inline") {
      add(content, " ");
      block.spans.push(content);
    }
  }
}

/** What stands in for dropped text, so that later lines keep their numbers. */
/** Lines keep their numbers. Unless a key comes first, the two "---" lines are rules. */
function withoutFrontMatter(text: string): string {
  const { head = "", body } = splitFrontMatter(text);
  return /^[\w-]+:/.test(head) ? lineBreaksOf(text.slice(0, text.length - body.length)) + body : text;
}

function lineBreaksOf(text: string): string {
  return text.replace(/[^\n]+/g, "");
}
