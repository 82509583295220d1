import { FileQuestionMark, MessageSquarePlus } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { State } from "../../../engine/run/state.ts";
import { normalizeText } from "../../../engine/base/text.ts";
import type { RunFile } from "../../protocol.ts";
import { Empty, IconButton, Switch } from "../parts/controls.tsx";
import { Difference } from "../parts/difference.tsx";
import { Markdown } from "../parts/markdown.tsx";
import type { PageBlock } from "../parts/markdown_blocks.ts";
import { unlessSame, usePolled } from "../parts/polling.ts";
import { baseName } from "../parts/words.ts";
import { host } from "../project.ts";
import { addComment, useAnswerDraft } from "./answer_draft.ts";
import { Commentable, CommentBox } from "./comments.tsx";
import { type DiffLine, Lines } from "./lines.tsx";
import { lookAt } from "./looks.ts";
import { Sheet } from "./sheet.tsx";

type View = "document" | "source" | "changes";

interface Props {
  state: State;
  path: string;
  /** The answer that comments go into, when the question beside the file takes feedback. */
  draftKey?: string;
  onClose(): void;
}

/** A file of a run. It is read again whenever the run moves, so it is never older than the question beside it. */
export function Reader({ state, path, draftKey, onClose }: Props): ReactNode {
  const { value: file, failure, again } = usePolled<RunFile>(
    path,
    2000,
    async (last) => unlessSame(last, await host().runs!.file(state.slug, path)),
  );
  useEffect(again, [state.seq]);
  const [text, decided] = useMemo(
    () =>
      file && "text" in file ? [normalizeText(file.text), file.decided && normalizeText(file.decided)] : [],
    [file],
  );
  const firstRead = useMemo(() => text === undefined ? undefined : lookAt(state, path, text), [text]);
  const before = decided ?? firstRead;
  const [wanted, setWanted] = useState<View>("document");
  const isMarkdown = /\.(?:md|markdown)$/i.test(path);
  const views: [View, ReactNode][] = [["document", "Document"]];
  // Markdown can hold text that is never drawn, such as the definition of a link.
  if (isMarkdown) views.push(["source", "Source"]);
  if (before !== undefined && before !== text) {
    views.push([
      "changes",
      <span key="changes" className="row">
        <i className="dot" />Changes since {decided === undefined ? "you read it" : "the last decision"}
      </span>,
    ]);
  }
  const view = views.some(([one]) => one === wanted) ? wanted : "document";
  const absent = failure ?? (file && "absent" in file ? file.absent : undefined);

  const content = (): ReactNode => {
    if (absent) {
      return (
        <Empty icon={FileQuestionMark} title={baseName(path)}>
          <p>{absent}</p>
        </Empty>
      );
    }
    if (text === undefined) return file && "image" in file && <img src={file.image} alt={baseName(path)} />;
    if (view === "changes") return <Difference before={before!} after={text} />;
    const Body = isMarkdown && view === "document" ? Prose : Source;
    return <Body path={path} text={text} draftKey={draftKey} />;
  };
  return (
    <Sheet
      label="Document"
      title={baseName(path)}
      onClose={onClose}
      tools={views.length > 1 && (
        <Switch<View> label="Show" value={view} onChange={setWanted} choices={views} />
      )}
    >
      <Commentable draftKey={draftKey}>
        <article data-file={path}>{content()}</article>
      </Commentable>
    </Sheet>
  );
}

interface BodyProps {
  path: string;
  text: string;
  draftKey?: string;
}

function Source({ path, text, draftKey }: BodyProps): ReactNode {
  const lines = useMemo(
    () =>
      text.replace(/\n$/, "").split("\n").map((text, index): DiffLine => ({
        sign: " ",
        text,
        number: index + 1,
      })),
    [text],
  );
  return (
    <div className="lines whole">
      <Lines file={path} lines={lines} draftKey={draftKey} />
    </div>
  );
}

function Prose({ path, text, draftKey }: BodyProps): ReactNode {
  const comments = useAnswerDraft(draftKey ?? "").comments?.filter(({ file }) => file === path) ?? [];
  const commentOn = ({ line, lastLine }: PageBlock): void => {
    const source = text.split("\n").slice(line - 1, lastLine).join("\n").trimEnd();
    addComment(draftKey!, {
      file: path,
      firstLine: line,
      line: line + source.split("\n").length - 1,
      quote: source,
    });
  };
  const beside = (block: PageBlock): ReactNode => (
    <>
      <IconButton
        icon={MessageSquarePlus}
        label={`Comment on line ${block.line}`}
        onClick={() => commentOn(block)}
      />
      {comments.filter(({ line }) => line >= block.line && line <= block.lastLine).map((comment) => (
        <CommentBox key={comment.id} draftKey={draftKey!} comment={comment} quoted />
      ))}
    </>
  );
  return <Markdown text={text} beside={draftKey ? beside : undefined} />;
}
