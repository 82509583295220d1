/**
 * What a person can do to a run as a whole.
 *
 * @module
 */
import { Ban, Pause, Play, Rewind } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Run } from "../../../engine/run/run.ts";
import type { Controlled, RunControl } from "../../protocol.ts";
import { Button } from "../parts/controls.tsx";
import { Dialog, reportingErrors, show, toast } from "../parts/overlays.tsx";
import { nameOfStep } from "./facts.tsx";

interface Props {
  run: Run;
  /** The step that is selected. */
  step?: string;
  onControl(wish: RunControl): Promise<Controlled>;
}

const MAX_STEPS_OFFERED = 200;

export function RunControls(props: Props): ReactNode {
  const { run, onControl } = props;
  const { status, pause } = run.state.run;
  const toggle = (): Promise<void> => reportingErrors(() => onControl({ type: pause ? "resume" : "pause" }));
  return (
    <>
      {status === "running" && (
        <Button look={pause ? "primary" : "quiet"} icon={pause ? Play : Pause} onClick={toggle}>
          {pause ? "Resume" : "Pause"}
        </Button>
      )}
      <Button look="quiet" icon={Rewind} onClick={() => show(<RewindRun {...props} />)}>Rewind</Button>
      {status === "running" && (
        <Button look="quiet" icon={Ban} onClick={() => show(<CancelRun {...props} />)}>Cancel run</Button>
      )}
    </>
  );
}

function CancelRun({ run: { state: { slug } }, onControl }: Props): ReactNode {
  const [reason, setReason] = useState("");
  const cancel = async (): Promise<void> => {
    await onControl({ type: "cancel", reason: reason.trim() || undefined });
    toast(`${slug} is cancelled. Its work is kept`);
  };
  return (
    <Dialog title={`Cancel ${slug}`} action="End the run" decline="Keep it going" onSubmit={cancel}>
      <p>This ends the run and its child runs. Their files, branches and checkouts are kept.</p>
      <label className="stack tight">
        <span>Reason, if you like</span>
        <input value={reason} onChange={({ target }) => setReason(target.value)} />
      </label>
    </Dialog>
  );
}

function RewindRun({ run, step: selected, onControl }: Props): ReactNode {
  const steps = Object.entries(run.state.steps).filter(([, { visits }]) => visits > 0)
    .sort(([, a], [, b]) => (a.started_at_ms ?? 0) - (b.started_at_ms ?? 0)).map(([path]) => path)
    .filter((path, index, all) => path === selected || index >= all.length - MAX_STEPS_OFFERED);
  const [step, setStep] = useState(steps.find((path) => path === selected) ?? "");
  const rewind = async (): Promise<ReactNode> => {
    const { notes } = await onControl({ type: "rewind", step });
    const title = `Rewound to ${nameOfStep(run, step)}`;
    if (!notes.length) return void toast(title);
    return (
      <Dialog key="rewound" title={title}>
        <p>These stay on disk as the undone steps left them:</p>
        <Notes notes={notes} />
      </Dialog>
    );
  };
  return (
    <Dialog title={`Rewind ${run.state.slug}`} action="Rewind the run" onSubmit={rewind}>
      <label className="stack tight">
        <span>Go back to</span>
        <select required value={step} onChange={({ target }) => setStep(target.value)}>
          <option value="" disabled>Choose a step</option>
          {steps.map((path) => <option key={path} value={path}>{nameOfStep(run, path)}</option>)}
        </select>
      </label>
      <p className="hint">
        That step and all after it are done again, decisions too. No file is changed, and the timeline keeps
        what happened.
      </p>
    </Dialog>
  );
}

/** Shows what taking up the edited workflow would do, and then does it. */
export function TakeUpEdit({ onControl }: Pick<Props, "onControl">): ReactNode {
  const preview = async (): Promise<void> => {
    const { notes } = await onControl({ type: "rebase", dryRun: true });
    const takeUp = async (): Promise<void> => void await onControl({ type: "rebase", dryRun: false });
    show(
      <Dialog title="Go on with the edited workflow" action="Take it up" onSubmit={takeUp}>
        {notes.length ? <Notes notes={notes} /> : <p>The edit changes none of this run's steps.</p>}
      </Dialog>,
    );
  };
  return <Button onClick={() => reportingErrors(preview)}>Take up the edit</Button>;
}

function Notes({ notes }: { notes: string[] }): ReactNode {
  return <p className="written">{notes.join("\n")}</p>;
}
