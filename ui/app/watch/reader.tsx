import { ArrowLeft, FileQuestionMark } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { State } from "../../../engine/run/state.ts";
import { normalizeText } from "../../../engine/base/text.ts";
import type { RunFile } from "../../protocol.ts";
import { Button, Empty, Switch } from "../parts/controls.tsx";
import { Difference } from "../parts/difference.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { unlessSame, usePolled } from "../parts/polling.ts";
import { baseName } from "../parts/words.ts";
import { host } from "../project.ts";
import { lookAt } from "./looks.ts";

type View = "document" | "source" | "changes";

/** A file of a run. It is read again whenever the run moves, so it is never older than the question beside it. */
export function Reader({ state, path, onClose }: { state: State; path: string; onClose(): void }): ReactNode {
  const { value: file, failure, again } = usePolled<RunFile>(
    path,
    2000,
    async (last) => unlessSame(last, await host().runs!.file(state.slug, path)),
  );
  useEffect(again, [state.seq]);
  const text = file && "text" in file ? normalizeText(file.text) : undefined;
  const before = useMemo(() => text === undefined ? undefined : lookAt(state, path, text), [text]);
  const [wanted, setWanted] = useState<View>("document");
  const isMarkdown = /\.(?:md|markdown)$/i.test(path);
  const views: [View, ReactNode][] = [["document", "Document"]];
  // Markdown can hold text that is never drawn, such as the definition of a link.
  if (isMarkdown) views.push(["source", "Source"]);
  if (before !== undefined) {
    views.push([
      "changes",
      <span key="changes" className="row">
        <i className="dot" />Changes since your last look
      </span>,
    ]);
  }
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
    if (wanted === "changes" && before !== undefined) return <Difference before={before} after={text} />;
    return isMarkdown && wanted !== "source" ? <Markdown text={text} /> : <pre>{text}</pre>;
  };
  return (
    <section className="reader" aria-label="Document">
      <div className="row">
        <Button look="quiet" icon={ArrowLeft} onClick={onClose}>Graph</Button>
        <span className="hint clip grow" title={path}>{baseName(path)}</span>
        {views.length > 1 && (
          <Switch<View>
            label="Show"
            value={wanted}
            onChange={setWanted}
            choices={views}
          />
        )}
      </div>
      <div className="sheet" tabIndex={0} role="group" aria-label={baseName(path)}>
        <article>{content()}</article>
      </div>
    </section>
  );
}
