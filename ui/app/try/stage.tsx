import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { isWithinStep } from "../../../engine/run/scope.ts";
import type { Reply } from "../../../engine/simulation/reply.ts";
import { routesIn } from "../../runs.ts";
import { withoutCommands } from "../../wording.ts";
import { Notice } from "../parts/controls.tsx";
import { Facts, StepList } from "../watch/facts.tsx";
import { type Focus, focusOn } from "../watch/focus.ts";
import { RunGraph } from "../watch/run_graph.tsx";
import { Statuses } from "../watch/statuses.ts";
import { StepReply } from "./step_reply.tsx";
import { isWork, type PlayedWalk } from "./walk.ts";

interface Props {
  played: PlayedWalk;
  onReply(step: string, reply: Reply): void;
  onStandIn(step: string): void;
}

/** The graph of a walk, with the step that is due beside it. */
export function Stage({ played, onReply, onStandIn }: Props): ReactNode {
  const { simulation, guide, moves } = played;
  const { run } = simulation;
  const open = simulation.open();
  const statuses = useMemo(() => new Statuses(run, open.filter((step) => !isWork(simulation, step))), [
    played,
  ]);
  const routes = useMemo(() => new Set(routesIn(simulation.traces)), [played]);
  // The view follows the walk, until the person looks elsewhere.
  const [looked, setLooked] = useState<{ played: PlayedWalk; focus: Focus }>();
  const focus = looked?.played === played
    ? looked.focus
    : open.length
    ? focusOn(run, open[0])
    : { level: "" };
  const onFocus = (next: Focus): void => setLooked({ played, focus: next });
  const step = focus.step ?? open.find((one) => !focus.level || isWithinStep(one, focus.level)) ?? open[0];
  const { status, reason, outputs = {} } = run.state.run;
  return (
    <>
      <div className="centre">
        <RunGraph statuses={statuses} routes={routes} focus={focus} onFocus={onFocus} />
      </div>
      <aside className="pane right" aria-label="Step">
        {step
          ? (
            <StepReply
              key={`${step} ${moves.length}`}
              simulation={simulation}
              guide={guide}
              statuses={statuses}
              step={step}
              replied={moves.some((move) => move.step === step)}
              onReply={(reply) => onReply(step, reply)}
              onStandIn={() => onStandIn(step)}
            />
          )
          : (
            <div className="pane-body">
              <Notice
                tone={status === "done" ? "green" : "red"}
                icon={status === "done" ? CircleCheck : CircleAlert}
              >
                <p>
                  {status === "done"
                    ? "The workflow finished."
                    : `The workflow failed. ${withoutCommands(reason ?? "")}`}
                </p>
              </Notice>
              <Facts title="Outputs" values={outputs} />
            </div>
          )}
        {open.some((other) => other !== step) && (
          <div className="pane-foot">
            <StepList
              title="Also open"
              run={run}
              steps={open.filter((other) => other !== step)}
              onChoose={(other) => onFocus(focusOn(run, other))}
            />
          </div>
        )}
      </aside>
    </>
  );
}
