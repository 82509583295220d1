import { dirname, relative } from "pathe";
import { type ReactNode, useState } from "react";
import { scenarioPathOf } from "../../../engine/simulation/scenario_file.ts";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import { scenarioOf, scenarioText } from "../../../engine/simulation/writer.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import { asMaps } from "../../diagram/diagram.ts";
import { valueAt } from "../../diagram/levels.ts";
import { useOverlayChoice } from "../build/overlay_choice.tsx";
import { Dialog, toast } from "../parts/overlays.tsx";
import { baseName } from "../parts/words.ts";
import { draftOf, host, isUnsaved, refresh, writeFile } from "../project.ts";

/**
 * Adds the walk to a scenario file, leaving the rest of that file as it is. A workflow that is edited through an
 * overlay has it beside that overlay, so that its own files upgrade cleanly.
 */
export function SaveScenario({ simulation }: { simulation: Simulation }): ReactNode {
  const [name, setName] = useState("");
  const { main } = simulation.run.plan;
  const { analysis: { edited, inOverlay } } = useOverlayChoice(main);
  const path = scenarioPathOf(inOverlay ? edited : main);
  // The overlay need not exist.
  const workflow = inOverlay ? relative(dirname(path), main) : undefined;
  const save = async (): Promise<void> => {
    const scenario = await scenarioOf(simulation, name.trim());
    await refresh();
    const before = draftOf(path)?.text ?? "";
    // An overlay's scenario would replace the workflow's own of the same name.
    for (const file of new Set([path, scenarioPathOf(main)])) {
      const others = asMaps(valueAt(readDocument(file, draftOf(file)?.text ?? "").value, ["scenarios"]));
      if (others.some((other) => other.name === scenario.name)) {
        throw new MaestroError("usage", `${baseName(file)} already has a scenario of that name`);
      }
    }
    if (!await writeFile(path, scenarioText(scenario, { existing: before, workflow }))) {
      throw new MaestroError("usage", `${path} changed just now, so nothing was written`, "Save again");
    }
    toast(`Added to ${baseName(path)}${host().kind === "none" ? ", which was downloaded" : ""}`);
  };
  return (
    <Dialog title="Save as a scenario" action="Save scenario" onSubmit={save}>
      <label className="stack tight">
        <span>What this walk shows</span>
        <input
          required
          placeholder="a rejected draft is revised"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
      <p className="hint">
        It is added to <code>{path}</code>, with these replies and the path that they took.
        {draftOf(edited) && isUnsaved(draftOf(edited)!) &&
          " The workflow has unsaved edits: save those too, or the test may fail."}
      </p>
    </Dialog>
  );
}
