/**
 * Comments on lines and passages. `draftKey` names the answer that they are part of.
 *
 * @module
 */
import { MessageSquarePlus, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "../parts/controls.tsx";
import { baseName, count } from "../parts/words.ts";
import { addComment, type Comment, type CommentPlace, editComment, linesOf } from "./answer_draft.ts";
import { Part } from "./facts.tsx";

/** A comment where it was made. What is typed is kept at once, so there is nothing to save. */
export function CommentBox(
  { draftKey, comment, quoted }: { draftKey: string; comment: Comment; quoted: boolean },
): ReactNode {
  const { id, quote, text } = comment;
  return (
    <div className="comment">
      {quoted && <blockquote>{quote}</blockquote>}
      <div className="row">
        <textarea
          rows={Math.min(text.split("\n").length + 1, 10)}
          aria-label={`Comment on line ${linesOf(comment)}`}
          placeholder="What should change here? It goes back with your feedback."
          autoFocus={!text}
          value={text}
          onChange={({ target }) => editComment(draftKey, id, target.value)}
          onKeyDown={({ key }) => key === "Escape" && !text && editComment(draftKey, id)}
        />
        <IconButton icon={Trash2} label="Delete comment" onClick={() => editComment(draftKey, id)} />
      </div>
    </div>
  );
}

/** All the comments of an answer, also those whose lines have changed since. */
export function CommentList({ draftKey, comments }: { draftKey: string; comments: Comment[] }): ReactNode {
  return comments.length > 0 && (
    <Part title={count(comments.length, "comment")}>
      {comments.map((comment) => (
        <div key={comment.id} className="decided row">
          <div className="grow">
            <p className="hint clip" title={comment.file}>{baseName(comment.file)}:{linesOf(comment)}</p>
            <p className="typed">{comment.text}</p>
          </div>
          <IconButton
            icon={Trash2}
            label="Delete comment"
            onClick={() => editComment(draftKey, comment.id)}
          />
        </div>
      ))}
    </Part>
  );
}

/** Offers to comment on selected text. Elements say where they are with `data-file`, `-line` and `-removed`. */
export function Commentable({ draftKey, children }: { draftKey?: string; children: ReactNode }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [offer, setOffer] = useState<{ place: CommentPlace; left: number; top: number }>();
  useEffect(() => {
    const element = frame.current!;
    const look = (): void => {
      const selection = getSelection()!;
      const range = selection.isCollapsed ? undefined : selection.getRangeAt(0);
      const inside = range && element.contains(range.commonAncestorContainer);
      const place = inside ? placeOf(range, selection.toString().replace(/^\n+|\s+$/g, "")) : undefined;
      const end = place && [...range!.getClientRects()].findLast(({ width }) => width);
      const { x, y, width } = element.getBoundingClientRect();
      setOffer(end && { place, left: Math.min(end.right - x, width - 130), top: end.bottom - y + 6 });
    };
    if (draftKey) document.addEventListener("selectionchange", look);
    return () => document.removeEventListener("selectionchange", look);
  }, [draftKey]);
  return (
    <div ref={frame} className="commentable">
      {children}
      {draftKey && offer && (
        <Button
          look="primary"
          icon={MessageSquarePlus}
          style={{ left: offer.left, top: offer.top }}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => (getSelection()!.removeAllRanges(), addComment(draftKey, offer.place))}
        >
          Comment
        </Button>
      )}
    </div>
  );
}

function placeOf(
  { startContainer, endContainer, endOffset }: Range,
  quote: string,
): CommentPlace | undefined {
  const around = (node: Node, name: string): DOMStringMap | undefined =>
    (node instanceof Element ? node : node.parentElement)?.closest<HTMLElement>(`[data-${name}]`)?.dataset;
  const [first, file] = [around(startContainer, "line"), around(startContainer, "file")];
  if (!first || !file || !quote) return undefined;
  // A triple click ends at the very start of what follows.
  const last = (endOffset > 0 && around(endContainer, "file") === file && around(endContainer, "line")) ||
    first;
  const firstLine = first.removed === last.removed ? Number(first.line) : undefined;
  return { file: file.file!, line: Number(last.line), firstLine, removed: "removed" in last, quote };
}
