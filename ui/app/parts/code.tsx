import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { highlight, Token } from "./highlighter.ts";

type Highlight = typeof highlight;

let loaded: Highlight | undefined;

/** Loads the highlighter once it is `wanted`. Until it is there, code is drawn plain. */
export function useHighlight(wanted: boolean): Highlight | undefined {
  const [ready, setReady] = useState(() => loaded);
  useEffect(() => {
    if (wanted) import("./highlighter.ts").then(({ highlight }) => setReady(() => loaded = highlight));
  }, [wanted]);
  return ready;
}

export function drawTokens(tokens: Token[]): ReactNode {
  return tokens.map(({ text, kind }, index) =>
    kind ? <span key={index} className={kind}>{text}</span> : text
  );
}

/** A block of code in a document. */
export function Code({ text, language }: { text: string; language: string }): ReactNode {
  const highlight = useHighlight(language !== "");
  const content = useMemo(() => {
    const lines = highlight?.(text.split("\n"), language);
    return lines ? drawTokens(lines.flatMap((tokens) => [{ text: "\n" }, ...tokens]).slice(1)) : text;
  }, [text, language, highlight]);
  return (
    <pre tabIndex={0}>
      <code>{content}</code>
    </pre>
  );
}
