import type { ReactNode } from "react";
import { typeOutput } from "../../../engine/run/tasks/outputs.ts";
import { locate } from "../../../engine/run/scope.ts";
import { declaredOutputs } from "../../../engine/simulation/builtins.ts";
import { MADE_UP_FAILURE, type Reply } from "../../../engine/simulation/reply.ts";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import { promptOf } from "../../../engine/simulation/visits.ts";
import { own } from "../../../engine/base/json.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { Button, Verbatim } from "../parts/controls.tsx";
import { useKept } from "../parts/kept.ts";
import { baseName } from "../parts/words.ts";
import { nameOfStep, Part } from "../watch/facts.tsx";
import { failedAround, openVerdicts, verdictsOf } from "./plumbing.ts";
import { filesNamedIn, ShownFiles } from "./shown_files.tsx";

interface Props {
  simulation: Simulation;
  step: string;
  /** What the form holds until it is changed. */
  offered: Reply;
  onReply(reply: Reply): void;
}

const ASKED = { agent: "Prompt", script: "Command", builtin: "Arguments" };

interface ReplyDraft {
  /** Outputs, as text. */
  typed: Record<string, string>;
  files: Record<string, string>;
  exit: string;
  printed: string;
}

const BLANK: ReplyDraft = { typed: {}, files: {}, exit: "1", printed: "" };

/** What a reply is kept under until it is given. */
export function replyKey(file: string, step: string): string {
  return `reply ${file} ${step}`;
}

/** What a working step is told, and the reply to give in its place. Only what is changed is kept. */
export function ReplyForm({ simulation, step, offered, onReply }: Props): ReactNode {
  const [draft, setDraft] = useKept(replyKey(simulation.run.plan.main, step), BLANK);
  const change = (part: Partial<ReplyDraft>): void => setDraft({ ...draft, ...part });
  const { typed, files, exit, printed } = draft;
  const { run, builtins } = simulation;
  const { node } = locate(run, step);
  const undecided = openVerdicts(simulation, step, offered);
  const need = simulation.needOf(step) as keyof typeof ASKED;
  const asked = promptOf(simulation, step).trim();
  const declared = declaredOutputs(builtins, node);
  // What was kept may be for an output that the step no longer has.
  const given = Object.entries(typed).filter(([name]) => own(declared, name));
  const outputs = {
    ...offered.outputs,
    ...Object.fromEntries(given.map(([name, text]) => [name, typeOutput(text, declared[name])])),
  };
  const madeUp = simulation.madeUpOutputs(step, outputs);
  const written = Object.entries(files).filter(([path, text]) =>
    text && run.entry(step)!.artifact?.includes(path)
  );
  // Checks judge files that the person wrote. With none, they have nothing real to judge.
  const complete = (): void =>
    onReply({
      outputs,
      ...(printed && { stdout: printed }),
      ...(written.length ? { files: Object.fromEntries(written) } : { checks: offered.checks }),
    });
  const fail = (form: HTMLFormElement): void => {
    if (need !== "script") return onReply({ fail: MADE_UP_FAILURE });
    if (form.reportValidity()) onReply({ exit: Number(exit || 1), ...(printed && { stdout: printed }) });
  };

  return (
    <form className="stack" onSubmit={(event) => (event.preventDefault(), complete())}>
      {asked && (
        <Part title={ASKED[need]}>
          <Verbatim label={ASKED[need]} text={asked} />
        </Part>
      )}
      <ShownFiles
        title="Files that it is given"
        simulation={simulation}
        paths={filesNamedIn(simulation, asked)}
      />
      <Part title="Made-up reply">
        {simulation.isRunnable(step) && !offered.real && (
          <p className="hint">Made-up files do not get past this built-in, so it takes a reply instead.</p>
        )}
        {verdictsOf(simulation, step, offered).length > 0 && (
          <p className="hint">
            A real run works this out from the project. Here it is yours to say.
            {undecided.length > 0 &&
              ` These failed: ${
                failedAround(simulation, step).map((one) => nameOfStep(run, one)).join(", ")
              }.`}
          </p>
        )}
        {Object.entries(declared).map(([name, type]) => {
          const choices = type === "boolean" ? [true, false] : Array.isArray(type) ? type : undefined;
          const shared = {
            value: own(typed, name) ?? (undecided.includes(name) ? "" : toText(madeUp[name])),
            onChange: ({ target }: { target: { value: string } }) =>
              change({ typed: { ...typed, [name]: target.value } }),
          };
          return (
            <label key={name} className="reply">
              <span className="clip" title={name}>{name}</span>
              {choices
                ? (
                  <select required {...shared}>
                    {!shared.value && <option value="">Choose</option>}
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
              onChange={({ target }) => change({ files: { ...files, [path]: target.value } })}
            />
          </label>
        ))}
        {node.type === "script" && (
          <>
            <label className="reply input">
              <span>What it prints</span>
              <textarea
                rows={1}
                value={printed}
                onChange={({ target }) => change({ printed: target.value })}
              />
            </label>
            <label className="reply">
              <span>Exit code on Fail</span>
              <input
                type="number"
                min={1}
                max={255}
                value={exit}
                onChange={({ target }) => change({ exit: target.value })}
              />
            </label>
            {node.poll && (
              <p className="hint">With {node.poll.pending.join(" or ")} it is pending, and runs again.</p>
            )}
          </>
        )}
        <div className="row wrap replies">
          <Button type="submit" look="primary">Complete</Button>
          <Button onClick={({ currentTarget }) => fail(currentTarget.form!)}>Fail</Button>
          {"checks" in node && Boolean(node.checks?.length) && (
            <Button onClick={() => onReply({ outputs, checks: MADE_UP_FAILURE })}>Fail a check</Button>
          )}
          {simulation.isRunnable(step) && <Button onClick={() => onReply({ real: true })}>Run it</Button>}
        </div>
      </Part>
    </form>
  );
}
