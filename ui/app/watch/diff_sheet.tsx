import { ChevronDown, ChevronRight, FileQuestionMark } from "lucide-react";
import { memo, type ReactNode, useMemo, useRef, useState } from "react";
import type { CodeChange } from "../../protocol.ts";
import { Badge, Empty } from "../parts/controls.tsx";
import { count } from "../parts/words.ts";
import { Commentable } from "./comments.tsx";
import { Lines } from "./lines.tsx";
import { type ChangedFile, filesOf } from "./patch.ts";
import { Sheet } from "./sheet.tsx";

interface Props {
  changes: CodeChange[];
  /** The answer that comments go into. */
  draftKey?: string;
  onClose(): void;
}

/** Files that tools write. They start folded, as do those that were deleted. */
const GENERATED = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(?:lock|min\.js|min\.css|map)$/;

/** The diff of each repository that a gate is about, by file. */
export function DiffSheet({ changes, draftKey, onClose }: Props): ReactNode {
  const files = useMemo(
    () =>
      changes.flatMap(({ repo, diff }) =>
        filesOf("patch" in diff ? diff.patch : "").map((file) =>
          changes.length > 1 ? { ...file, path: `${repo}/${file.path}` } : file
        )
      ),
    [changes],
  );
  const list = useRef<HTMLDivElement>(null);
  const sum = (kind: "added" | "removed"): number => files.reduce((all, file) => all + file[kind], 0);
  const range = changes.map(({ base, commit }) => `${base.slice(0, 8)} to ${commit.slice(0, 8)}`).join(", ");
  const tools = (
    <>
      <Size added={sum("added")} removed={sum("removed")} />
      {files.length > 1 && (
        <select
          aria-label="Go to a file"
          value=""
          onChange={({ target }) => list.current!.children[Number(target.value)].scrollIntoView()}
        >
          <option value="" hidden>Go to a file</option>
          {files.map(({ path }, index) => <option key={index} value={index}>{path}</option>)}
        </select>
      )}
    </>
  );
  return (
    <Sheet
      label="Changes"
      title={`${count(files.length, "file")} changed · ${range}`}
      tools={tools}
      onClose={onClose}
    >
      {changes.map(({ path, repo, diff }) =>
        "absent" in diff && (
          <Empty key={path} icon={FileQuestionMark} title={`Cannot show the changes to ${repo}`}>
            <p>{diff.absent}</p>
          </Empty>
        )
      )}
      <Commentable draftKey={draftKey}>
        <div ref={list} className="stack">
          {files.map((file, index) => (
            <FileDiff key={`${index} ${file.path}`} file={file} draftKey={draftKey} />
          ))}
        </div>
      </Commentable>
    </Sheet>
  );
}

const FileDiff = memo(({ file, draftKey }: { file: ChangedFile; draftKey?: string }): ReactNode => {
  const { path, notes, hunks } = file;
  const [open, setOpen] = useState(!GENERATED.test(path) && !notes.includes("Deleted"));
  return (
    <section className="changed-file" aria-label={path} data-file={path}>
      <button
        type="button"
        className="row"
        aria-expanded={open}
        onClick={(
          { currentTarget },
        ) => (setOpen(!open), currentTarget.parentElement!.scrollIntoView({ block: "nearest" }))}
      >
        {open ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
        <code className="grow">{path}</code>
        {notes.map((note) => <Badge key={note}>{note}</Badge>)}
        <Size {...file} />
      </button>
      {open && hunks.map(({ gap, lines }, index) => (
        <div key={index} className="lines">
          {gap > 0 && <p className="hint gap">{count(gap, "unchanged line")}</p>}
          <Lines file={path} lines={lines} draftKey={draftKey} />
        </div>
      ))}
    </section>
  );
});

function Size({ added, removed }: Pick<ChangedFile, "added" | "removed">): ReactNode {
  return (
    <span className="size">
      {added > 0 && <span data-tone="green">+{added.toLocaleString("en")}</span>}
      {removed > 0 && <span data-tone="red">−{removed.toLocaleString("en")}</span>}
    </span>
  );
}
