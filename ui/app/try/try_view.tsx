import { CircleAlert, FastForward, RotateCcw, StepBack } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { Move, Reply } from "../../../engine/simulation/reply.ts";
import { findPlace } from "../../../engine/run/scope.ts";
import { compile } from "../../../engine/workflow/compile.ts";
import { describeForPage } from "../../wording.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { wordProblem } from "../build/problems.tsx";
import { FilePicker } from "../library/file_picker.tsx";
import { inputSpecsOf } from "../library/input_specs.ts";
import { InputsForm } from "../library/inputs_form.tsx";
import { Badge, Button, Empty, Notice } from "../parts/controls.tsx";
import { keep } from "../parts/kept.ts";
import { reportingErrors, show } from "../parts/overlays.tsx";
import { baseName } from "../parts/words.ts";
import { sourcesOver, useTexts } from "../project.ts";
import { linkTo } from "../route.ts";
import { Part } from "../watch/facts.tsx";
import { replyKey } from "./reply_form.tsx";
import { SaveScenario } from "./save_scenario.tsx";
import { Stage } from "./stage.tsx";
import { canSkip, movesAhead, play, type PlayedWalk, useWalk } from "./walk.ts";

export function TryView({ file }: { file: string }): ReactNode {
  const texts = useTexts();
  const { plan, problems } = useMemo(() => compile(file, sourcesOver(texts)), [file, texts]);
  const [walk, setWalk] = useWalk(file);
  const [played, setPlayed] = useState<PlayedWalk>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    let current = true;
    if (plan) {
      play(plan, texts, walk).then(
        (result) => current && (setPlayed(result), setFailure(undefined)),
        (error) => current && setFailure(describeForPage(error)),
      );
    }
    return () => void (current = false);
  }, [plan, walk]);

  const { simulation, moves = [] } = (plan && played) ?? {};
  const setMoves = (next: Move[]): void => setWalk({ ...walk, moves: next });
  const give = (step: string, reply: Reply): Promise<void> =>
    reportingErrors(async () => {
      // Tried on a copy first, so that a refusal is told rather than dropped.
      await simulation!.fork().give(step, reply);
      keep(replyKey(file, step), undefined);
      setMoves([...moves, { step, reply }]);
    });
  const specs = useMemo(() => plan ? inputSpecsOf(plan.files[plan.main]) : {}, [plan]);

  return (
    <>
      <div className="toolbar">
        <FilePicker view="try" file={file} />
        <Badge tone="blue">Simulated</Badge>
        <span className="grow" />
        <Button
          look="quiet"
          icon={RotateCcw}
          disabled={!moves.length && !walk.standIns.length}
          onClick={() => setWalk({ ...walk, moves: [], standIns: [] })}
        >
          Restart
        </Button>
        <Button
          look="quiet"
          icon={StepBack}
          data-repeats
          disabled={!moves.length}
          onClick={() => setMoves(moves.slice(0, -1))}
        >
          Back
        </Button>
        <Button
          look="quiet"
          icon={FastForward}
          disabled={!simulation?.open().some((step) => canSkip(simulation, played!.guide, step))}
          onClick={() =>
            reportingErrors(async () => setMoves([...moves, ...await movesAhead(played!, walk)]))}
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
          <p>{wordProblem(problems.find(({ level }) => level === "error")!)}</p>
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
                    madeUp={played?.guide.setup.inputs}
                    onChange={(inputs) => setWalk({ ...walk, inputs })}
                  />
                </Part>
              )}
              <Part title="Replies">
                {!moves.length && (
                  <p className="hint">
                    Reply to each step in its place. No model is called, and no file is touched. Built-in
                    steps pass by themselves, unless they give a verdict.
                  </p>
                )}
                <ol>
                  {moves.map(({ step, reply }, index) => (
                    <li key={index} ref={index === moves.length - 1 ? reveal : undefined}>
                      <button
                        type="button"
                        title={`Go back to ${step}`}
                        onClick={() =>
                          setMoves(moves.slice(0, index))}
                      >
                        <strong className="clip">
                          {findPlace(simulation!.run, step)?.node.label ?? baseName(step)}
                        </strong>
                        <small className="clip">{gistOfReply(reply)}</small>
                      </button>
                    </li>
                  ))}
                </ol>
              </Part>
            </div>
          </section>
          {played && (
            <Stage
              played={played}
              onReply={give}
              onStandIn={(step) => setWalk({ ...walk, moves, standIns: [...walk.standIns, step] })}
            />
          )}
        </div>
      )}
    </>
  );
}

function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function gistOfReply({ option, fail, exit, checks, outputs = {}, answers, real }: Reply): string {
  if (fail !== undefined || exit) return exit ? `failed with exit code ${exit}` : "failed";
  if (checks && checks !== "pass") return "failed its checks";
  const changed = Object.entries(outputs).map(([name, value]) => `${name}: ${toText(value)}`).join(", ");
  return option ?? (answers ? "answered" : real ? "ran" : changed || "done");
}
