/**
 * Markdown as a list of blocks that know their lines, so that a comment can name its place and stand beside it.
 *
 * @module
 */
import DOMPurify from "dompurify";
import Slugger from "github-slugger";
import MarkdownIt from "markdown-it";
import { splitFrontMatter } from "../../../engine/base/front_matter.ts";

export type PageBlock =
  & { line: number; lastLine: number }
  & (
    | { html: string }
    | { code: string; language: string }
  );

type Token = ReturnType<typeof markdown.parse>[number];

const TASK = /^\[([ xX])\] /;

// Raw HTML is shown as text, and an image as its description, so a document can load and run nothing.
const markdown = new MarkdownIt({ html: false });
const { rules } = markdown.renderer;
rules.image = (tokens, index) => markdown.utils.escapeHtml(`[image: ${tokens[index].content}]`);
rules.table_open = () => '<div class="scrolls" tabindex="0"><table>';
rules.table_close = () => "</table></div>";
rules.task = (tokens, index) =>
  tokens[index].content === " "
    ? '<input type="checkbox" disabled aria-label="To do">'
    : '<input type="checkbox" disabled checked aria-label="Done">';

DOMPurify.addHook("afterSanitizeAttributes", (node) => {
  if (node.tagName === "PRE") node.setAttribute("tabindex", "0");
  const href = node.tagName === "A" ? node.getAttribute("href") ?? "" : "#";
  if (href.startsWith("#")) return;
  if (!/^https?:\/\//i.test(href)) return node.removeAttribute("href");
  node.setAttribute("target", "_blank");
  node.setAttribute("rel", "noopener noreferrer");
});

/** `breaks` keeps line breaks, as the text of a prompt expects. */
export function blocksOf(text: string, breaks: boolean): PageBlock[] {
  const tokens = markdown.set({ breaks }).parse(withFencedHead(text), {});
  annotate(tokens);
  const starts = tokens.flatMap(({ level, nesting }, index) => level === 0 && nesting >= 0 ? [index] : []);
  return starts.map((start, index) => {
    const { type, map, content, info } = tokens[start];
    const place = { line: map![0] + 1, lastLine: map![1] };
    if (type === "fence") {
      return { ...place, code: content.replace(/\n$/, ""), language: info.trim().split(/\s/)[0] };
    }
    const html = markdown.renderer.render(tokens.slice(start, starts[index + 1]), markdown.options, {});
    return { ...place, html: DOMPurify.sanitize(html) };
  });
}

/** Front matter is shown as code. Every line keeps its number. */
function withFencedHead(text: string): string {
  const { head, body } = splitFrontMatter(text);
  return head === undefined ? text : `${text.slice(0, text.indexOf("---"))}~~~~yaml\n${head}~~~~\n${body}`;
}

/** Gives headings their anchors, rows and list items their lines, and tasks their boxes. */
function annotate(tokens: Token[]): void {
  const slugger = new Slugger();
  for (const [index, token] of tokens.entries()) {
    if (token.type === "heading_open") {
      const words = tokens[index + 1].children!.map(({ content }) => content).join("");
      token.attrSet("data-anchor", slugger.slug(words));
    }
    if (token.type !== "list_item_open" && token.type !== "tr_open") continue;
    token.attrSet("data-line", String(token.map![0] + 1));
    const inline = token.type === "list_item_open" ? tokens[index + 2].children : undefined;
    const [task, mark] = inline?.[0]?.type === "text" && TASK.exec(inline[0].content) || [];
    if (!inline || !task) continue;
    token.attrSet("class", "task");
    inline[0].content = inline[0].content.slice(task.length);
    inline.unshift(Object.assign(Object.create(inline[0]), { type: "task", content: mark }));
  }
}
