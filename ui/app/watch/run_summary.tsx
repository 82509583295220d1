import { Activity, CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../../engine/run/run.ts";
import { rootScope } from "../../../engine/run/scope.ts";
import { Notice, Verbatim } from "../parts/controls.tsx";
import { PaneHead } from "../parts/pane_head.tsx";
import { ago } from "../parts/words.ts";
import { artifactsOf, Decisions, Facts, FileList, type OpenDocument, Part, StepList } from "./facts.tsx";

export function RunSummary(
  { run, onChoose, ...reading }: OpenDocument & { run: Run; onChoose(step: string): void },
): ReactNode {
  const { slug, created_at, inputs: { slug: _, ...inputs }, gates, run: { status, reason, outputs = {} } } =
    run.state;
  return (
    <>
      <PaneHead
        icon={Activity}
        tone="accent"
        kind={`Started ${ago(created_at)}`}
        title={rootScope(run).workflow.name}
      />
      <div className="pane-body" tabIndex={0}>
        {reason && (
          <Notice tone="red" icon={CircleAlert}>
            <p>{reason}</p>
          </Notice>
        )}
        <StepList title="Now" steps={[...run.cursors]} onChoose={onChoose} />
        <Facts title="Outputs" values={outputs} />
        <Facts title="Inputs" values={inputs} />
        <FileList title="Artifacts" paths={artifactsOf(run)} {...reading} />
        <Decisions decisions={gates} />
        {status === "running" && <HowToContinue slug={slug} />}
      </div>
    </>
  );
}

/** The page never does a run's work: a lead does, or the terminal driver. */
export function HowToContinue({ slug }: { slug: string }): ReactNode {
  return (
    <Part title="To continue it">
      <p className="hint">In Claude Code or Cursor (in Codex, $maestro):</p>
      <Verbatim label="Request" text={`/maestro ${slug}`} />
      <p className="hint">Or in a terminal:</p>
      <Verbatim label="Command" text={`maestro run --slug ${slug}`} />
    </Part>
  );
}
