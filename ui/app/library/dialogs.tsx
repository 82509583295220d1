import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Values } from "../../../engine/base/json.ts";
import type { Workflow } from "../../../engine/workflow/plan.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS } from "../../../engine/workflow/sources.ts";
import { Notice } from "../parts/controls.tsx";
import { Dialog, toast } from "../parts/overlays.tsx";
import { count } from "../parts/words.ts";
import { host, refresh } from "../project.ts";
import { go } from "../route.ts";
import { HowToContinue } from "../watch/run_summary.tsx";
import { InputsForm } from "./inputs_form.tsx";
import type { Listed } from "./listing.ts";

export function StartRun({ workflow, onStarted }: { workflow: Workflow; onStarted(): void }): ReactNode {
  const { file, name, inputs: specs } = workflow;
  const [slug, setSlug] = useState("");
  const [inputs, setInputs] = useState<Values>({});
  const start = async (): Promise<ReactNode> => {
    const { warnings } = await host().engine!.start({ slug, workflow: file, inputs });
    onStarted();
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
      <span>
        {children} (<code>--force</code>)
      </span>
    </label>
  );
}

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return warnings.length > 0 && (
    <Notice tone="amber" icon={TriangleAlert}>
      <p>{warnings.join("\n")}</p>
    </Notice>
  );
}
