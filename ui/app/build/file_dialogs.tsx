/**
 * The ways a file comes to be in the builder, and the way it leaves.
 *
 * @module
 */
import { type ReactNode, useState } from "react";
import { slugify } from "../../../engine/store/ledger.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import { own, tryParseJson } from "../../../engine/base/json.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS } from "../../../engine/workflow/sources.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { normalizeText } from "../../../engine/base/text.ts";
import { valueAt } from "../../diagram/levels.ts";
import { decodeExactly } from "../../workspace.ts";
import { Button } from "../parts/controls.tsx";
import { Difference } from "../parts/difference.tsx";
import { attempt, Dialog, dismiss, show, toast } from "../parts/overlays.tsx";
import { pickFile } from "../parts/transfer.ts";
import { baseName } from "../parts/words.ts";
import { createFile, draftOf, forget, host, revert, saveFile, useProject } from "../project.ts";
import { go } from "../route.ts";

function starter(name: string): string {
  return `name: ${name}\nnodes:\n  - id: work\n    instruction: Describe the work.\n`;
}

function nameIn(text: string): string {
  const { value } = readDocument("", text);
  return toText(valueAt(value, ["name"]) ?? valueAt(value, ["id"]));
}

/** With `pasted`, even empty, the person gives the text too. */
export function NewWorkflow({ pasted, fileName }: { pasted?: string; fileName?: string }): ReactNode {
  const [text, setText] = useState(pasted);
  const [typedName, setName] = useState(fileName?.replace(/\.[^.]*$/, ""));
  const [folder, setFolder] = useState<string>(PACKAGE_WORKFLOWS);
  const name = typedName ?? nameIn(text ?? "");
  const id = slugify(name).replaceAll("_", "-");
  const path = `${folder}/${id || "…"}.${tryParseJson(normalizeText(text ?? "")) ? "json" : "yaml"}`;
  const create = (): void => {
    if (!id) throw new MaestroError("usage", "The name needs a letter or a digit");
    if (draftOf(path)) throw new MaestroError("usage", `There is already a ${path}`, "Choose another name");
    createFile(path, text ?? starter(id));
    go("build", path);
  };
  return (
    <Dialog
      title={fileName ? `Open ${fileName}` : text === undefined ? "New workflow" : "Paste a workflow"}
      action="Create"
      onSubmit={create}
    >
      {text !== undefined && !fileName && (
        <label className="stack tight">
          <span>YAML or JSON, in any of the three dialects</span>
          <textarea
            className="code"
            rows={10}
            required
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </label>
      )}
      <label className="stack tight">
        <span>Name</span>
        <input
          required
          placeholder="review-and-ship"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
      <label className="stack tight">
        <span>Tier</span>
        <select value={folder} onChange={(event) => setFolder(event.target.value)}>
          <option value={PACKAGE_WORKFLOWS}>Package: every kind of step</option>
          <option value={SELF_SERVE_WORKFLOWS}>Self-serve: sandboxed scripts and limited tools</option>
        </select>
      </label>
      <p className="hint">
        Saving writes <code>{path}</code>
      </p>
    </Dialog>
  );
}

export function openFromComputer(): Promise<void> {
  return attempt(async () => {
    const file = await pickFile(".yaml,.yml,.json");
    const text = decodeExactly(await file.arrayBuffer());
    if (text === undefined) {
      throw new MaestroError("usage", `${file.name} is not UTF-8 text`, "Save it as UTF-8");
    }
    if (host().kind !== "none" || draftOf(file.name)) {
      return show(<NewWorkflow pasted={text} fileName={file.name} />);
    }
    createFile(file.name, text, text);
    go("build", file.name);
  });
}

/** `base` is the version on disk that the person has agreed to replace. */
export function save(path: string, base?: string | null): Promise<void> {
  return attempt(async () => {
    const onDisk = await saveFile(path, base);
    if (onDisk !== undefined) show(<Conflict path={path} onDisk={onDisk} />);
    else toast(`${host().kind === "none" ? "Downloaded" : "Saved"} ${baseName(path)}`);
  });
}

/** Undo brings back the edits to a file. A new file has nothing to go back to, so the person is asked first. */
export function discard(path: string): void {
  const saved = own(useProject.getState().workspace.sources, path) ?? draftOf(path)!.base;
  if (saved !== null) return revert(path, saved);
  show(
    <Dialog
      title={`Discard ${baseName(path)}`}
      action="Discard"
      onSubmit={() => (go("workflows"), forget(path))}
    >
      <p>It was never saved, and cannot be brought back.</p>
    </Dialog>,
  );
}

export function Conflict({ path, onDisk }: { path: string; onDisk: string | null }): ReactNode {
  return (
    <Dialog
      wide
      title={`${baseName(path)} ${onDisk === null ? "was deleted" : "changed on disk"}`}
      action={onDisk === null ? "Save it again" : "Overwrite with mine"}
      onSubmit={() => void setTimeout(() => save(path, onDisk))}
      buttons={onDisk !== null && (
        <Button onClick={() => (revert(path, onDisk), dismiss())}>Take the disk's version</Button>
      )}
    >
      <p>
        Nothing has been written.{" "}
        {onDisk !== null && "Overwriting would make these changes to the file as it is now:"}
      </p>
      {onDisk !== null && <Difference before={normalizeText(onDisk)} after={draftOf(path)!.text} />}
    </Dialog>
  );
}
