import { type ReactNode, useState } from "react";
import { typeOutput } from "../../../engine/run/tasks/outputs.ts";
import { locate } from "../../../engine/run/scope.ts";
import { declaredOutputs } from "../../../engine/simulation/builtins.ts";
import { MADE_UP_FAILURE, type Reply } from "../../../engine/simulation/reply.ts";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import { promptOf } from "../../../engine/simulation/visits.ts";
import { mapValues, own } from "../../../engine/base/json.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { Button, Verbatim } from "../parts/controls.tsx";
import { baseName } from "../parts/words.ts";
import { Part } from "../watch/facts.tsx";

interface Props {
  simulation: Simulation;
  step: string;
  /** What the form holds until it is changed. */
  offered: Reply;
  onReply(reply: Reply): void;
}

const ASKED = { agent: "Prompt", script: "Command", builtin: "Arguments" };

/** What a working step is told, and the reply to give in its place. Only what is changed is kept. */
export function ReplyForm({ simulation, step, offered, onReply }: Props): ReactNode {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [files, setFiles] = useState<Record<string, string>>({});
  const { run, builtins } = simulation;
  const need = simulation.needOf(step) as keyof typeof ASKED;
  const asked = promptOf(simulation, step).trim();
  const declared = declaredOutputs(builtins, locate(run, step).node);
  const outputs = {
    ...offered.outputs,
    ...mapValues(typed, (text, name) => typeOutput(text, declared[name])),
  };
  const madeUp = simulation.madeUpOutputs(step, outputs);
  const written = Object.entries(files).filter(([, text]) => text);
  // Checks judge files that the person wrote. With none, they have nothing real to judge.
  const complete = (): void =>
    onReply({
      outputs,
      ...(written.length ? { files: Object.fromEntries(written) } : { checks: offered.checks }),
    });

  return (
    <form className="stack" onSubmit={(event) => (event.preventDefault(), complete())}>
      {asked && (
        <Part title={ASKED[need]}>
          <Verbatim label={ASKED[need]} text={asked} />
        </Part>
      )}
      <Part title="Made-up reply">
        {simulation.isRunnable(step) && !offered.real && (
          <p className="hint">Made-up files do not get past this built-in, so it takes a reply instead.</p>
        )}
        {Object.entries(declared).map(([name, type]) => {
          const choices = type === "boolean" ? [true, false] : Array.isArray(type) ? type : undefined;
          const shared = {
            value: own(typed, name) ?? toText(madeUp[name]),
            onChange: ({ target }: { target: { value: string } }) =>
              setTyped({ ...typed, [name]: target.value }),
          };
          return (
            <label key={name} className="reply">
              <span className="clip" title={name}>{name}</span>
              {choices
                ? (
                  <select {...shared}>
                    {choices.map(toText).map((one) => <option key={one}>{one}</option>)}
                  </select>
                )
                : <input {...shared} />}
            </label>
          );
        })}
        {run.entry(step)!.artifact?.map((path) => (
          <label key={path} className="reply input">
            <span className="clip" title={path}>{baseName(path)}</span>
            <textarea
              rows={1}
              placeholder="Made-up text"
              value={own(files, path) ?? ""}
              onChange={({ target }) => setFiles({ ...files, [path]: target.value })}
            />
          </label>
        ))}
        <div className="row replies">
          <Button type="submit" look="primary">Complete</Button>
          <Button onClick={() => onReply(need === "script" ? { exit: 1 } : { fail: MADE_UP_FAILURE })}>
            Fail
          </Button>
          {simulation.isRunnable(step) && <Button onClick={() => onReply({ real: true })}>Run it</Button>}
        </div>
      </Part>
    </form>
  );
}
