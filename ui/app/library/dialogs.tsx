import { TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { MaestroError } from "../../../engine/base/errors.ts";
import type { Values } from "../../../engine/base/json.ts";
import type { Imported } from "../../../engine/operations/self_serve/archive.ts";
import type { Workflow } from "../../../engine/workflow/plan.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS } from "../../../engine/workflow/sources.ts";
import { withoutCommands } from "../../wording.ts";
import { Notice } from "../parts/controls.tsx";
import { keep, useKept } from "../parts/kept.ts";
import { Dialog, toast } from "../parts/overlays.tsx";
import { count } from "../parts/words.ts";
import { host, refresh } from "../project.ts";
import { go } from "../route.ts";
import { HowToContinue } from "../watch/how_to_continue.tsx";
import { HarmsDialog } from "./harms.tsx";
import { inputsAmong, inputSpecsOf } from "./input_specs.ts";
import { InputsForm } from "./inputs_form.tsx";

const NO_INPUTS = {};

export function StartRun({ workflow, onStarted }: { workflow: Workflow; onStarted(): void }): ReactNode {
  const { file, name } = workflow;
  const specs = useMemo(() => inputSpecsOf(workflow), [workflow]);
  const [slug, setSlug] = useState("");
  const [inputs, setInputs] = useKept<Values>(`inputs ${file}`, NO_INPUTS);
  const [failedAs, setFailedAs] = useState<string>();
  const start = async (): Promise<ReactNode> => {
    const request = { slug, workflow: file, inputs: inputsAmong(specs, inputs), again: slug === failedAs };
    const { warnings, obstacle } = await host().engine!.start(request);
    onStarted();
    if (obstacle) {
      setFailedAs(slug);
      const advice = "Change the inputs, and create it again";
      throw new MaestroError("setup", `${slug} could not take its first step. ${obstacle}`, advice);
    }
    keep(`inputs ${file}`, undefined);
    return (
      <Dialog
        key="started"
        title={`${slug} is ready`}
        action="Watch it"
        onSubmit={() => go("watch", slug)}
      >
        <p>The run exists, and waits at its first step.</p>
        <Warnings warnings={warnings} />
        <HowToContinue slug={slug} />
      </Dialog>
    );
  };
  return (
    <Dialog title={`Run ${name}`} action="Create run" onSubmit={start}>
      <label className="stack tight input">
        <span>Name of the run</span>
        <input
          required
          placeholder="checkout-redesign"
          value={slug}
          onChange={(event) => setSlug(event.target.value.toLowerCase().replace(/\s+/g, "-"))}
        />
      </label>
      <InputsForm specs={specs} values={inputs} onChange={setInputs} />
    </Dialog>
  );
}

export function Import({ file }: { file: File }): ReactNode {
  const report = async ({ workflows, skipped }: Imported): Promise<ReactNode> => {
    await refresh();
    const title = `Imported ${count(workflows.length, "workflow")}`;
    const warnings = [
      ...workflows.flatMap(({ warnings }) => warnings),
      ...skipped.map((name) => `Skipped ${name}`),
    ];
    if (warnings.length) {
      return (
        <Dialog key="imported" title={title}>
          <Warnings warnings={warnings} />
        </Dialog>
      );
    }
    toast(title);
  };
  return (
    <HarmsDialog
      title={`Import ${file.name}`}
      action="Import"
      work={(accepted) => host().engine!.import(file, accepted)}
      onDone={report}
    >
      <p>
        Its workflows are checked and added to <code>{SELF_SERVE_WORKFLOWS}/</code>{" "}
        with their scenarios: all of them, or none.
      </p>
    </HarmsDialog>
  );
}

/** `ids` are the workflow's own and those of the self-serve workflows that it calls, which must go with it. */
export function Promote({ id, ids }: { id: string; ids: string[] }): ReactNode {
  const report = async (): Promise<void> => {
    await refresh();
    toast(`Promoted ${ids.join(", ")}`);
  };
  return (
    <HarmsDialog
      title={`Promote ${id}`}
      action="Promote"
      work={(accepted) => host().engine!.promote(ids, accepted)}
      onDone={report}
    >
      <p>
        This moves {ids.join(", ")} to{" "}
        <code>{PACKAGE_WORKFLOWS}/</code>, where the limits of the self-serve tier no longer apply. Read it
        first.
      </p>
    </HarmsDialog>
  );
}

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return warnings.length > 0 && (
    <Notice tone="amber" icon={TriangleAlert}>
      <p>{warnings.map(withoutCommands).join("\n")}</p>
    </Notice>
  );
}
