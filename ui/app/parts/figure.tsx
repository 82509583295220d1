import { type ReactNode, useEffect, useState } from "react";
import { describeForPage } from "../../wording.ts";
import { Code } from "./code.tsx";
import type { Drawing } from "./mermaid.ts";

/** A wide diagram shrinks no further than this, and then scrolls. */
const SMALLEST_SCALE = 0.65;

/** A Mermaid diagram. One that cannot be drawn is shown as its text, with the reason. */
export function Figure({ text }: { text: string }): ReactNode {
  const [{ drawing, failure }, setOutcome] = useState<{ drawing?: Drawing; failure?: string }>({});
  useEffect(() => {
    let current = true;
    import("./mermaid.ts").then(({ draw }) => draw(text)).then(
      (drawing) => current && setOutcome({ drawing }),
      (error) => current && setOutcome({ failure: describeForPage(error).split("\n")[0] }),
    );
    return () => void (current = false);
  }, [text]);
  if (!drawing) {
    return (
      <>
        <Code text={text} language="" />
        {failure && <p className="hint">This diagram cannot be drawn. {failure}</p>}
      </>
    );
  }
  const { url, width } = drawing;
  return (
    <figure className="scrolls" tabIndex={0}>
      <img src={url} alt={`Diagram: ${text}`} style={{ width, minWidth: width * SMALLEST_SCALE }} />
    </figure>
  );
}
