/**
 * Numbered lines of code, of a whole file or a hunk of a diff, with highlighting and comments.
 *
 * @module
 */
import { diffWordsWithSpace } from "diff";
import { Fragment, memo, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { drawTokens, useHighlight } from "../parts/code.tsx";
import type { highlight, Token } from "../parts/highlighter.ts";
import { baseName } from "../parts/words.ts";
import { addComment, type Comment, useAnswerDraft } from "./answer_draft.ts";
import { CommentBox } from "./comments.tsx";

export interface DiffLine {
  sign: " " | "+" | "-";
  text: string;
  /** Its number before the change, if it was there. */
  before?: number;
  /** Its number now; for a removed line, before. */
  number: number;
}

interface Props {
  file: string;
  lines: DiffLine[];
  /** The answer that comments go into. Without one, none can be made. */
  draftKey?: string;
}

/** A stretch is one plain text, which the browser can search, until it comes near the screen. */
const STRETCH = 200;
const MAX_WORD_EDITS = 12;

export function Lines({ lines, ...rest }: Props): ReactNode {
  const stretches = useMemo(
    () =>
      Array.from(
        { length: Math.ceil(lines.length / STRETCH) },
        (_, index) => lines.slice(index * STRETCH, (index + 1) * STRETCH),
      ),
    [lines],
  );
  return stretches.map((stretch, index) => <Stretch key={index} lines={stretch} {...rest} />);
}

function Stretch(props: Props): ReactNode {
  const plain = useRef<HTMLPreElement>(null);
  const [near, setNear] = useState(false);
  useEffect(() => {
    if (near) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { root: plain.current!.closest(".sheet"), rootMargin: "600px" },
    );
    observer.observe(plain.current!);
    return () => observer.disconnect();
  }, [near]);
  if (near) return <Drawn {...props} />;
  return (
    <pre
      ref={plain}
      className="undrawn"
      style={{ containIntrinsicHeight: `auto ${props.lines.length * 20}px` }}
    >
      {props.lines.map(({ text }) => `${text}\n`).join("")}
    </pre>
  );
}

function Drawn({ file, lines, draftKey }: Props): ReactNode {
  const highlight = useHighlight(true);
  const language = baseName(file).split(".").at(-1)!.toLowerCase();
  const tokens = useMemo(() => tokensOf(lines, language, highlight), [lines, language, highlight]);
  const comments = useAnswerDraft(draftKey ?? "").comments?.filter((one) => one.file === file) ?? [];
  return lines.map((line, index) => (
    <Fragment key={index}>
      <Row file={file} line={line} tokens={tokens[index]} draftKey={draftKey} />
      {comments.filter((comment) => isOn(line, comment)).map((comment) => (
        <CommentBox
          key={comment.id}
          draftKey={draftKey!}
          comment={comment}
          quoted={comment.quote !== line.text}
        />
      ))}
    </Fragment>
  ));
}

function isOn({ sign, number }: DiffLine, { line, removed = false }: Comment): boolean {
  return number === line && removed === (sign === "-");
}

const Row = memo(
  ({ file, line, tokens, draftKey }: Omit<Props, "lines"> & { line: DiffLine; tokens: Token[] }) => {
    const { sign, text, before, number } = line;
    const removed = sign === "-";
    return (
      <div
        className="line"
        data-line={number}
        data-removed={removed ? "" : undefined}
        data-tone={removed ? "red" : sign === "+" ? "green" : undefined}
      >
        <button
          type="button"
          className="gutter"
          aria-label={`Comment on ${removed ? "removed " : ""}line ${number}`}
          data-before={before}
          data-after={removed ? undefined : number}
          disabled={!draftKey}
          onClick={() => addComment(draftKey!, { file, line: number, removed, quote: text })}
        />
        <code data-sign={removed ? "−" : sign}>
          {drawTokens(tokens)}
        </code>
      </div>
    );
  },
);

/** Each side of a diff is highlighted as the code that it is, and then the words that differ are marked. */
function tokensOf(lines: DiffLine[], language: string, highlighted?: typeof highlight): Token[][] {
  const tokens: Token[][] = lines.map(({ text }) => [{ text }]);
  const signs = lines.map(({ sign }) => sign).join("");
  for (const other of signs.includes("-") ? ["+", "-"] : ["-"]) {
    const side = [...lines.keys()].filter((index) => signs[index] !== other);
    highlighted?.(side.map((index) => lines[index].text), language)?.forEach((one, n) =>
      tokens[side[n]] = one
    );
  }
  for (const { index, 1: removed, 2: added } of signs.matchAll(/(-+)(\+*)/g)) {
    // Lines are paired by position, which means something only when as many came as went.
    for (let n = 0; removed.length === added.length && n < added.length; n++) {
      const [old, now] = [index + n, index + removed.length + n];
      const words = diffWordsWithSpace(lines[old].text, lines[now].text, { maxEditLength: MAX_WORD_EDITS });
      if (!words) continue;
      tokens[old] = marked(tokens[old], words.filter((word) => !word.added));
      tokens[now] = marked(tokens[now], words.filter((word) => !word.removed));
    }
  }
  return tokens;
}

/** Cuts tokens where the words of the same line end, and marks those that changed. */
function marked(tokens: Token[], words: { value: string; added: boolean; removed: boolean }[]): Token[] {
  const rest = [...tokens];
  const cut: Token[] = [];
  for (const { value, added, removed } of words) {
    for (let left = value.length; left > 0 && rest.length;) {
      const { text, kind = "" } = rest.shift()!;
      if (text.length > left) rest.unshift({ text: text.slice(left), kind });
      cut.push({ text: text.slice(0, left), kind: added || removed ? `${kind} changed` : kind });
      left -= text.length;
    }
  }
  return cut;
}
