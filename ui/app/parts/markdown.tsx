import { memo, type MouseEvent, type ReactNode, useMemo } from "react";
import { Code } from "./code.tsx";
import { Figure } from "./figure.tsx";
import { blocksOf, type PageBlock } from "./markdown_blocks.ts";

interface Props {
  text: string;
  /** Keeps line breaks, as the text of a prompt expects. */
  breaks?: boolean;
  /** What to draw with each block, such as the comments on it. */
  beside?(block: PageBlock): ReactNode;
}

export function Markdown({ text, breaks = false, beside }: Props): ReactNode {
  const blocks = useMemo(() => blocksOf(text, breaks), [text, breaks]);
  return (
    <div className="prose" onClick={followAnchor}>
      {blocks.map((block) => (
        <div key={block.line} className="block" data-line={block.line}>
          <Content block={block} />
          {beside?.(block)}
        </div>
      ))}
    </div>
  );
}

const Content = memo(({ block }: { block: PageBlock }): ReactNode => {
  // deno-lint-ignore react-no-danger
  if ("html" in block) return <div dangerouslySetInnerHTML={{ __html: block.html }} />;
  const { code, language } = block;
  return language === "mermaid" ? <Figure text={code} /> : <Code text={code} language={language} />;
});

/** The page's own address is in the fragment, so a link inside a document only scrolls. */
function followAnchor(event: MouseEvent<HTMLElement>): void {
  const href = (event.target as Element).closest("a")?.getAttribute("href");
  if (!href?.startsWith("#")) return;
  event.preventDefault();
  [...event.currentTarget.querySelectorAll<HTMLElement>("[data-anchor]")]
    .find(({ dataset }) => `#${encodeURI(dataset.anchor!)}`.toLowerCase() === href.toLowerCase())
    ?.scrollIntoView();
}
