import Anser from "anser";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Button } from "./controls.tsx";
import { count } from "./words.ts";

const LINES_AT_FIRST = 1000;
const NEAR_END_PX = 24;

/** What a command printed, in its colours. It follows the end until the person scrolls away from there. */
export function Log({ text, label = "Log" }: { text: string; label?: string }): ReactNode {
  const element = useRef<HTMLPreElement>(null);
  const [whole, setWhole] = useState(false);
  /** The text stays as it was while the person reads further up, so that no line moves. */
  const [held, setHeld] = useState<string>();
  const shown = held ?? text;
  const lines = useMemo(() => linesOf(shown), [shown]);
  const hidden = whole ? 0 : Math.max(lines.length - LINES_AT_FIRST, 0);
  const content = useMemo(() => coloured(lines.slice(hidden).join("\n")), [lines, hidden]);
  useLayoutEffect(() => {
    if (held === undefined) element.current!.scrollTop = element.current!.scrollHeight;
  }, [content, held]);
  const onScroll = (): void => {
    const { scrollTop, scrollHeight, clientHeight } = element.current!;
    setHeld(scrollHeight - scrollTop - clientHeight < NEAR_END_PX ? undefined : shown);
  };
  return (
    <div className="log">
      <pre ref={element} tabIndex={0} role="group" aria-label={label} onScroll={onScroll}>
        {hidden > 0 && <Button onClick={() => setWhole(true)}>Show {count(hidden, "earlier line")}</Button>}
        {shown ? content : "(no output)"}
      </pre>
      {held !== undefined && (
        <Button icon={ArrowDown} onClick={() => setHeld(undefined)}>
          {held === text ? "Go to the end" : "Show new output"}
        </Button>
      )}
    </div>
  );
}

/** A progress bar redraws its line after each carriage return, and only its last state counts. */
function linesOf(text: string): string[] {
  return text.trimEnd().split(/\r*\n/).map((line) => line.slice(line.lastIndexOf("\r") + 1));
}

function coloured(text: string): ReactNode {
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map(
    ({ content, fg, bg, decorations }, index) => {
      // A terminal's background would clash with one theme or the other, so it becomes a tinted label.
      const label = bg && !/black|white/.test(bg) ? [bg, "ansi-label"] : [fg];
      const className = [...label, ...decorations.map((name) => `ansi-${name}`)].join(" ").trim();
      return className ? <span key={index} className={className}>{content}</span> : content;
    },
  );
}
