import { CircleAlert, CircleCheck, FastForward, RotateCcw, StepBack } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { Move, Reply } from "../../../engine/run/simulation/reply.ts";
import { compile } from "../../../engine/workflow/compile.ts";
import { describeError } from "../../../engine/workflow/errors.ts";
import { toText } from "../../../engine/workflow/template.ts";
import { routesIn } from "../../runs.ts";
import { FilePicker } from "../library/file_picker.tsx";
import { InputsForm } from "../library/inputs_form.tsx";
import { Badge, Button, Empty, Notice } from "../parts/controls.tsx";
import { attempt, show } from "../parts/overlays.tsx";
import { sourcesOver, useTexts } from "../project.ts";
import { linkTo } from "../route.ts";
import { Facts, Part, StepList } from "../watch/facts.tsx";
import { type Focus, focusOn, RunGraph } from "../watch/run_graph.tsx";
import { Statuses } from "../watch/statuses.ts";
import { SaveScenario } from "./save_scenario.tsx";
import { StepReply } from "./step_reply.tsx";
import { isWork, movesAhead, play, type Played, useWalk } from "./walk.ts";

export function TryView({ file }: { file: string }): ReactNode {
  const texts = useTexts();
  const { plan, problems } = useMemo(() => compile(file, sourcesOver(texts)), [file, texts]);
  const [walk, setWalk] = useWalk(file);
  const [played, setPlayed] = useState<Played>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    let current = true;
    if (plan) {
      play(plan, texts, walk).then(
        (result) => current && (setPlayed(result), setFailure(undefined)),
        (error) => current && setFailure(describeError(error)),
      );
    }
    return () => void (current = false);
  }, [plan, walk]);

  const { simulation, moves = [] } = (plan && played) ?? {};
  const setMoves = (next: Move[]): void => setWalk({ ...walk, moves: next });
  const give = (step: string, reply: Reply): Promise<void> =>
    attempt(async () => {
      // Tried on a copy first, so that a refusal is told rather than dropped.
      await simulation!.fork().give(step, reply);
      setMoves([...moves, { step, reply }]);
    });
  const specs = plan?.files[plan.main].inputs ?? {};

  return (
    <>
      <div className="toolbar">
        <FilePicker view="try" file={file} />
        <Badge tone="blue">Simulated</Badge>
        <span className="grow" />
        <Button look="quiet" icon={RotateCcw} disabled={!moves.length} onClick={() => setMoves([])}>
          Restart
        </Button>
        <Button
          look="quiet"
          icon={StepBack}
          disabled={!moves.length}
          onClick={() => setMoves(moves.slice(0, -1))}
        >
          Back
        </Button>
        <Button
          look="quiet"
          icon={FastForward}
          disabled={!simulation?.open().some((step) => isWork(simulation, step))}
          onClick={() => attempt(async () => setMoves([...moves, ...await movesAhead(simulation!)]))}
        >
          Skip to a question
        </Button>
        <hr />
        <Button
          look="primary"
          disabled={!simulation || Boolean(failure)}
          onClick={() => show(<SaveScenario simulation={simulation!} />)}
        >
          Save as scenario
        </Button>
      </div>
      {failure && (
        <Notice tone="red" icon={CircleAlert}>
          <p>{failure}</p>
        </Notice>
      )}
      {!plan && (
        <Empty icon={CircleAlert} title="This workflow has errors">
          <p>{problems.find(({ level }) => level === "error")?.message}</p>
          <a href={linkTo("build", file)}>Fix it in Build</a>
        </Empty>
      )}
      {plan && (
        <div className="panes">
          <section className="pane left walk" aria-label="Walk">
            <div className="pane-body">
              {Object.keys(specs).some((name) => name !== "slug") && (
                <Part title="Inputs">
                  <InputsForm
                    specs={specs}
                    values={walk.inputs}
                    onChange={(inputs) => setWalk({ ...walk, inputs })}
                  />
                </Part>
              )}
              <Part title="Replies">
                {!moves.length && (
                  <p className="hint">
                    Reply to each step in its place. No model is called, and no file is touched.
                  </p>
                )}
                <ol>
                  {moves.map(({ step, reply }, index) => (
                    <li key={index}>
                      <button
                        type="button"
                        title={`Go back to ${step}`}
                        onClick={() => setMoves(moves.slice(0, index))}
                      >
                        <strong className="clip">{step}</strong>
                        <small className="clip">{gistOfReply(reply)}</small>
                      </button>
                    </li>
                  ))}
                </ol>
              </Part>
            </div>
          </section>
          {played && <Stage played={played} onReply={give} />}
        </div>
      )}
    </>
  );
}

function Stage(
  { played, onReply }: { played: Played; onReply(step: string, reply: Reply): void },
): ReactNode {
  const { simulation, moves } = played;
  const { run } = simulation;
  const open = simulation.open();
  const statuses = useMemo(() => new Statuses(run, open.filter((step) => !isWork(simulation, step))), [
    played,
  ]);
  const routes = useMemo(() => new Set(routesIn(simulation.traces)), [played]);
  // The view follows the walk, until the person looks elsewhere.
  const [looked, setLooked] = useState<{ played: Played; focus: Focus }>();
  const focus = looked?.played === played
    ? looked.focus
    : open.length
    ? focusOn(run, open[0])
    : { level: "" };
  const onFocus = (next: Focus): void => setLooked({ played, focus: next });
  const step = focus.step ?? open[0];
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
              statuses={statuses}
              step={step}
              onReply={(reply) => onReply(step, reply)}
            />
          )
          : (
            <div className="pane-body">
              <Notice
                tone={status === "done" ? "green" : "red"}
                icon={status === "done" ? CircleCheck : CircleAlert}
              >
                <p>{status === "done" ? "The workflow finished." : `The workflow failed. ${reason}`}</p>
              </Notice>
              <Facts title="Outputs" values={outputs} />
            </div>
          )}
        {open.some((other) => other !== step) && (
          <div className="pane-foot">
            <StepList
              title="Also open"
              steps={open.filter((other) => other !== step)}
              onChoose={(other) => onFocus(focusOn(run, other))}
            />
          </div>
        )}
      </aside>
    </>
  );
}

function gistOfReply({ option, fail, exit, outputs = {}, answers }: Reply): string {
  if (fail !== undefined || exit) return "failed";
  const changed = Object.entries(outputs).map(([name, value]) => `${name}: ${toText(value)}`).join(", ");
  return option ?? (answers ? "answered" : changed || "done");
}
