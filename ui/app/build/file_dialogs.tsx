/**
 * The ways a file comes to be in the builder, and the way it leaves.
 *
 * @module
 */
import { Layers } from "lucide-react";
import { type ReactNode, useState } from "react";
import { filesOfId } from "../../../engine/workflow/locate.ts";
import { slugify } from "../../../engine/store/ledger.ts";
import { SCENARIO_ENDING } from "../../../engine/simulation/scenario_file.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import { own, tryParseJson } from "../../../engine/base/json.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS } from "../../../engine/workflow/sources.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { decodeText, normalizeText } from "../../../engine/base/text.ts";
import { valueAt } from "../../diagram/levels.ts";
import { TIER_FOLDERS } from "../../workspace.ts";
import { Button, Notice } from "../parts/controls.tsx";
import { Difference } from "../parts/difference.tsx";
import { Dialog, dismiss, reportingErrors, show, toast } from "../parts/overlays.tsx";
import { pickFile } from "../parts/transfer.ts";
import { baseName } from "../parts/words.ts";
import {
  createFile,
  draftOf,
  forget,
  host,
  revert,
  saveFile,
  sourcesOver,
  unsavedAlong,
  useProject,
  useTexts,
} from "../project.ts";
import { go } from "../route.ts";
import { addLooseFile } from "./loose_files.ts";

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
  // Other workflows may call an opened file by the name that it has.
  const id = fileName && /^[\w-]+$/.test(name) ? name : slugify(name).replaceAll("_", "-");
  const sources = sourcesOver(useTexts());
  const [packaged, selfServe] = TIER_FOLDERS.map((tier) => filesOfId(tier, id, sources).at(0));
  const [twin, rival] = folder === PACKAGE_WORKFLOWS ? [packaged, selfServe] : [selfServe, packaged];
  const path = `${folder}/${id || "…"}.${tryParseJson(normalizeText(text ?? "")) ? "json" : "yaml"}`;
  const create = (): void => {
    if (!id) throw new MaestroError("usage", "The name needs a letter or a digit");
    if (twin) throw new MaestroError("usage", `There is already a ${twin}`, "Choose another name");
    createFile(path, text ?? starter(id));
    go("build", path);
  };
  return (
    <Dialog
      title={fileName ? `Open ${fileName}` : text === undefined ? "New workflow" : "Paste a workflow"}
      action={rival && !twin ? "Create anyway" : "Create"}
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
      {rival && !twin && (
        <Notice tone="amber" icon={Layers}>
          <p>
            {rival === packaged
              ? `This would shadow ${rival}: whoever starts "${id}" would get the new one instead.`
              : `${rival} would shadow this: whoever starts "${id}" would still get that one.`}
          </p>
        </Notice>
      )}
    </Dialog>
  );
}

export function openFromComputer(): Promise<void> {
  return reportingErrors(async () => {
    const file = await pickFile(".yaml,.yml,.json");
    const text = decodeText(await file.arrayBuffer());
    if (text === undefined) {
      throw new MaestroError("usage", `${file.name} is not UTF-8 text`, "Save it as UTF-8");
    }
    const path = host().kind === "none" && addLooseFile(file.name, text);
    if (!path) show(<NewWorkflow pasted={text} fileName={file.name} />);
    else if (SCENARIO_ENDING.test(path)) toast(`Opened ${file.name}. New scenarios are added to it`);
    else go("build", path);
  });
}

/** Saves a file and those that were edited along with it. `agreed` are versions on disk that may be replaced. */
export function save(path: string, agreed: Record<string, string | null> = {}): Promise<void> {
  return reportingErrors(async () => {
    if (!draftOf(path)) return toast("There is nothing to save yet");
    const files = [path, ...unsavedAlong(path)];
    for (const file of files) {
      const onDisk = await saveFile(file, own(agreed, file));
      if (onDisk !== undefined) return show(<Conflict path={file} onDisk={onDisk} saving={path} />);
    }
    const saved = `${host().kind === "none" ? "Downloaded" : "Saved"} ${files.map(baseName).join(", ")}`;
    toast(saved);
    const runs = await host().runs?.list().catch(() => []) ?? [];
    const halted = runs.filter(({ standing }) => standing === "halted").map(({ slug }) => slug).join(", ");
    if (halted) toast(`${saved}. Halted until you undo the edit or take it up in Watch: ${halted}`, true);
  });
}

/**
 * Undo brings back the edits to a file. A new file has nothing to go back to, so the person is asked first.
 *
 * @param open The workflow that is on the screen.
 */
export function discard(path: string, open: string): void {
  const savedText = (file: string): string | null =>
    own(useProject.getState().workspace.sources, file) ?? draftOf(file)!.base;
  const saved = [path, ...unsavedAlong(path)].map((file) => [file, savedText(file)] as const);
  const drop = (): void => {
    if (path === open && savedText(path) === null) go("workflows");
    revert(Object.fromEntries(saved.flatMap(([file, text]) => text === null ? [] : [[file, text]])));
    for (const [file, text] of saved) if (text === null) forget(file);
  };
  if (saved.every(([, text]) => text !== null)) return drop();
  show(
    <Dialog
      title={`Discard ${baseName(saved.find(([, text]) => text === null)![0])}`}
      action="Discard"
      onSubmit={drop}
    >
      <p>It was never saved, and cannot be brought back.</p>
    </Dialog>,
  );
}

/** `saving` is the file whose Save came upon this one. */
export function Conflict(
  { path, onDisk, saving = path }: { path: string; onDisk: string | null; saving?: string },
): ReactNode {
  return (
    <Dialog
      wide
      title={`${baseName(path)} ${onDisk === null ? "was deleted" : "changed on disk"}`}
      action={onDisk === null ? "Save it again" : "Overwrite with mine"}
      onSubmit={() => void setTimeout(() => save(saving, { [path]: onDisk }))}
      buttons={onDisk !== null && (
        <Button onClick={() => (revert({ [path]: onDisk }), dismiss())}>Take the disk's version</Button>
      )}
    >
      <p>
        It has not been written.{" "}
        {onDisk !== null && "Overwriting would make these changes to the file as it is now:"}
      </p>
      {onDisk !== null && <Difference before={normalizeText(onDisk)} after={draftOf(path)!.text} />}
    </Dialog>
  );
}
