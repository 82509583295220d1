import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Controlled, RunControl, RunView } from "../../protocol.ts";
import { withoutCommands } from "../../wording.ts";
import { Badge, Notice } from "../parts/controls.tsx";
import { host } from "../project.ts";
import { nameOfStep } from "./facts.tsx";
import { RunControls, TakeUpEdit } from "./run_controls.tsx";
import { RunFigures } from "./run_figures.tsx";
import { STATUSES, type Statuses } from "./statuses.ts";

interface Props {
  view: RunView;
  statuses: Statuses;
  /** The step that is selected. */
  step?: string;
  /** Why the last look at the run failed. */
  failure?: string;
  onChoose(step: string): void;
  onControl(wish: RunControl): Promise<Controlled>;
}

/** A run's name, standing, controls and figures, and whatever keeps it from going on. */
export function RunHead({ view, statuses: { run }, step, failure, onChoose, onControl }: Props): ReactNode {
  const { state, standing, questions, edited } = view;
  const { words, ...look } = STATUSES[standing];
  const badge = <Badge {...look}>{words}</Badge>;
  const stuck = standing === "stuck"
    ? [...run.cursors].find((path) => run.entry(path)!.unresolved)
    : undefined;
  return (
    <>
      <div className="toolbar">
        <h1 className="clip">{state.slug}</h1>
        {standing === "waiting"
          ? <button type="button" onClick={() => onChoose(questions[0].step)}>{badge}</button>
          : badge}
        <span className="grow" />
        {host().engine && <RunControls run={run} step={step} onControl={onControl} />}
      </div>
      <RunFigures state={state} />
      {failure && (
        <Notice tone="red" icon={CircleAlert}>
          <p>{failure}</p>
        </Notice>
      )}
      {standing === "halted" && (
        <Notice {...look}>
          <p>{edited.join(", ")} changed, which halts this run. Undo the edit, or take it up.</p>
          <TakeUpEdit onControl={onControl} />
        </Notice>
      )}
      {stuck && (
        <Notice {...look}>
          <p>
            {nameOfStep(run, stuck)} cannot start:{" "}
            {withoutCommands(run.entry(stuck)!.unresolved!)}. Supply that, or fix the workflow.
          </p>
        </Notice>
      )}
    </>
  );
}
