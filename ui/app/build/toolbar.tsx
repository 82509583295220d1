import { ClipboardPaste, CodeXml, FilePlus2, FolderOpen, Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { tierOf } from "../../../engine/workflow/locate.ts";
import { FilePicker } from "../library/file_picker.tsx";
import { Badge, Button, IconButton } from "../parts/controls.tsx";
import { show } from "../parts/overlays.tsx";
import { draftOf, isUnsaved, redo, undo } from "../project.ts";
import { discard, NewWorkflow, openFromComputer, save } from "./file_dialogs.tsx";

interface Props {
  file: string;
  /** The file that edits go to. An overlay has no draft before its first edit. */
  edited: string;
  showSource: boolean;
  onToggleSource(): void;
}

export function Toolbar({ file, edited, showSource, onToggleSource }: Props): ReactNode {
  const draft = draftOf(edited);
  return (
    <div className="toolbar">
      <FilePicker view="build" file={file} />
      {tierOf(file) === "self-serve" && <Badge tone="teal">Self-serve</Badge>}
      {draft && isUnsaved(draft) && (
        <>
          <Badge tone="amber">Unsaved</Badge>
          <Button look="quiet" onClick={() => discard(edited, file)}>Discard</Button>
        </>
      )}
      <span className="grow" />
      <FileButtons look="quiet" />
      <hr />
      <IconButton
        icon={Undo2}
        label="Undo"
        data-repeats
        disabled={!draft?.past.length}
        onClick={() => undo(edited)}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        data-repeats
        disabled={!draft?.future.length}
        onClick={() => redo(edited)}
      />
      <hr />
      <Button look="quiet" icon={CodeXml} aria-pressed={showSource} onClick={onToggleSource}>YAML</Button>
      <Button look="primary" title="Ctrl-S or Cmd-S" onClick={() => save(edited)}>Save</Button>
    </div>
  );
}

export function FileButtons({ look }: { look?: "quiet" }): ReactNode {
  return (
    <>
      <Button look={look ?? "primary"} icon={FilePlus2} onClick={() => show(<NewWorkflow />)}>New</Button>
      <Button look={look} icon={FolderOpen} onClick={openFromComputer}>Open</Button>
      <Button look={look} icon={ClipboardPaste} onClick={() => show(<NewWorkflow pasted="" />)}>Paste</Button>
    </>
  );
}
