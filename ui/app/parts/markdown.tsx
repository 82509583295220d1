import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import { type ReactNode, useMemo } from "react";

// Raw HTML is shown as text, and an image as its description, so a document can load and run nothing.
const markdown = new MarkdownIt({ html: false });
markdown.renderer.rules.image = (tokens, index) =>
  markdown.utils.escapeHtml(`[image: ${tokens[index].content}]`);

DOMPurify.addHook("afterSanitizeAttributes", (node) => {
  if (node.tagName === "PRE") node.setAttribute("tabindex", "0");
  if (node.tagName !== "A") return;
  if (!/^https?:\/\//i.test(node.getAttribute("href") ?? "")) return node.removeAttribute("href");
  node.setAttribute("target", "_blank");
  node.setAttribute("rel", "noopener noreferrer");
});

/** `breaks` keeps line breaks, as the text of a prompt expects. */
export function Markdown({ text, breaks = false }: { text: string; breaks?: boolean }): ReactNode {
  const html = useMemo(() => {
    const fencedFrontmatter = text.replace(/^---\n([\s\S]*?)\n---\n/, "~~~~\n$1\n~~~~\n");
    return DOMPurify.sanitize(markdown.set({ breaks }).render(fencedFrontmatter));
  }, [text, breaks]);
  // deno-lint-ignore react-no-danger
  return <div className="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
