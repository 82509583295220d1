/**
 * Whether edits go to a workflow's own file or to an overlay on it.
 *
 * @module
 */
import { Layers } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { idOfFile } from "../../../engine/operations/self_serve/staging.ts";
import { locateWorkflow, tierOf } from "../../../engine/workflow/locate.ts";
import { readOverlays } from "../../../engine/workflow/overlays/overlay.ts";
import { PROJECT_OVERLAYS, SELF_SERVE_OVERLAYS } from "../../../engine/workflow/sources.ts";
import { freeId } from "../../edit/steps.ts";
import { Notice, Switch } from "../parts/controls.tsx";
import { baseName } from "../parts/words.ts";
import { draftOf, isUnsaved, sourcesOver, useProject, useTexts } from "../project.ts";
import { Analysis } from "./analysis.ts";

export interface OverlayChoice {
  analysis: Analysis;
  /** The overlay that edits may go to. It need not exist yet, and is absent where none is called for. */
  overlay?: string;
  /** Names the file to edit. */
  choose(edited: string): void;
}

/** A stock workflow, and any that overlays extend, is edited through an overlay until the person says otherwise. */
export function useOverlayChoice(file: string): OverlayChoice {
  const texts = useTexts();
  const isStock = useProject(({ workspace }) => workspace.stock.includes(file));
  const [chosen, choose] = useState<string>();
  const found = useMemo(() => {
    const sources = sourcesOver(texts);
    const id = idOfFile(file) ?? "workflow";
    const all = readOverlays(sources);
    const own = all.filter(({ target }) => target === file).map(({ document }) => document.file);
    const folder = tierOf(file) === "package" ? PROJECT_OVERLAYS : SELF_SERVE_OVERLAYS;
    // One of that name that cannot be read was most likely meant for it.
    const taken = all.filter(({ target }) => target).map(({ document }) => ({
      id: idOfFile(document.file)!,
    }));
    const usual = own.findLast((path) => draftOf(path)) ?? `${folder}/${freeId(`our-${id}`, taken)}.yaml`;
    const overlay = chosen && chosen !== file ? chosen : isStock || own.length ? usual : undefined;
    const edited = chosen ?? (isUnsaved(draftOf(file)!) ? file : overlay ?? file);
    const named = locateWorkflow(id, sources, tierOf(file))?.file === file ? id : file;
    const blank = `extends: ${named}\n`;
    return { overlay, analysis: new Analysis(file, sourcesOver({ [edited]: blank, ...texts }), edited) };
  }, [file, texts, isStock, chosen]);
  // Once the person has begun, no change on disk and no slip in the text moves them to the other file.
  const { edited } = found.analysis;
  if (!chosen && draftOf(edited) && isUnsaved(draftOf(edited)!)) choose(edited);
  return { ...found, choose };
}

export function OverlayBar({ analysis, overlay, choose }: OverlayChoice): ReactNode {
  const { file, edited, inOverlay, overlays } = analysis;
  const without = overlays.length > 0 &&
    ` The graph leaves out what ${overlays.map(baseName).join(" and ")} change.`;
  return overlay && (
    <Notice tone={inOverlay ? "accent" : "amber"} icon={Layers}>
      <p>
        {inOverlay
          ? (
            <>
              Your edits go to <code>{overlay}</code>, so {baseName(file)}{" "}
              stays as it is and upgrades cleanly.
            </>
          )
          : <>Your edits go to {baseName(file)} itself.{without || " An upgrade will have to merge them."}</>}
      </p>
      <Switch
        label="Edit"
        value={edited}
        onChange={choose}
        choices={[[overlay, "An overlay"], [file, "The file itself"]]}
      />
    </Notice>
  );
}
