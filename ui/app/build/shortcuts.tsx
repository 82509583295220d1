import { useEffect } from "react";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { isWorkflow } from "../../workspace.ts";
import { show } from "../parts/overlays.tsx";
import { redo, undo } from "../project.ts";
import { NewWorkflow, save } from "./file_dialogs.tsx";

/** Save, undo and redo from anywhere in the builder, and pasting a whole workflow onto the canvas. */
export function useShortcuts(file: string): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog")) return;
      const key = event.key.toLowerCase();
      if (key === "s") save(file);
      else if (key === "y" || (key === "z" && event.shiftKey)) redo(file);
      else if (key === "z") undo(file);
      else return;
      event.preventDefault();
    };
    const onPaste = ({ target, clipboardData, defaultPrevented }: ClipboardEvent): void => {
      if (defaultPrevented || (target as Element).closest("input, textarea, dialog, .cm-editor")) return;
      const text = clipboardData?.getData("text") ?? "";
      if (isWorkflow(readDocument("", text).value)) show(<NewWorkflow pasted={text} />);
    };
    const stop = new AbortController();
    addEventListener("keydown", onKey, { signal: stop.signal });
    document.addEventListener("paste", onPaste, { signal: stop.signal });
    return () => stop.abort();
  }, [file]);
}
