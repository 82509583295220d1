import { TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { MaestroError } from "../../../engine/base/errors.ts";
import type { Values } from "../../../engine/base/json.ts";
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
import { inputsAmong, inputSpecsOf } from "./input_specs.ts";
import { InputsForm } from "./inputs_form.tsx";
import type { Listed } from "./listing.ts";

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
  const [force, setForce] = useState(false);
  const bring = async (): Promise<ReactNode> => {
    const { workflows, skipped } = await host().engine!.import(file, force);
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
    <Dialog title={`Import ${file.name}`} action="Import" onSubmit={bring}>
      <p>
        Its workflows are checked and added to <code>{SELF_SERVE_WORKFLOWS}/</code>: all of them, or none.
      </p>
      <Force on={force} onChange={setForce}>Replace workflows of the same id</Force>
    </Dialog>
  );
}

/** `ids` are the workflow's own and those of the self-serve workflows that it calls, which must go with it. */
export function Promote({ listed: { id, shadows }, ids }: { listed: Listed; ids: string[] }): ReactNode {
  const [force, setForce] = useState(false);
  const promote = async (): Promise<void> => {
    await host().engine!.promote(ids, force);
    await refresh();
    toast(`Promoted ${ids.join(", ")}`);
  };
  return (
    <Dialog title={`Promote ${id}`} action="Promote" onSubmit={promote}>
      <p>
        This moves {ids.join(", ")} to{" "}
        <code>{PACKAGE_WORKFLOWS}/</code>, where the limits of the self-serve tier no longer apply. Read it
        first.
      </p>
      <Force on={force} onChange={setForce}>
        {shadows ? `Replace ${shadows}` : "Even if that halts a live run"}
      </Force>
    </Dialog>
  );
}

function Force(
  { on, onChange, children }: { on: boolean; onChange(on: boolean): void; children: string },
): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" checked={on} onChange={(event) => onChange(event.target.checked)} />
      <span>{children}</span>
    </label>
  );
}

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return warnings.length > 0 && (
    <Notice tone="amber" icon={TriangleAlert}>
      <p>{warnings.map(withoutCommands).join("\n")}</p>
    </Notice>
  );
}
