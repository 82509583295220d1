import { Activity, CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../../engine/run/run.ts";
import { rootScope } from "../../../engine/run/scope.ts";
import type { Standing } from "../../protocol.ts";
import { withoutCommands } from "../../wording.ts";
import { Notice } from "../parts/controls.tsx";
import { PaneHead } from "../parts/pane_head.tsx";
import { ago } from "../parts/words.ts";
import {
  artifactsOf,
  Decisions,
  Facts,
  FileList,
  type OpenDocument,
  StepList,
  type Waiting,
} from "./facts.tsx";
import { HowToContinue } from "./how_to_continue.tsx";

export function RunSummary(
  { run, standing, waiting, onChoose, ...reading }: OpenDocument & Waiting & { run: Run; standing: Standing },
): ReactNode {
  const { slug, created_at, inputs: { slug: _, ...inputs }, gates, run: { reason, outputs = {} } } =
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
            <p>{withoutCommands(reason)}</p>
          </Notice>
        )}
        <StepList title="Waiting for you" run={run} steps={waiting} onChoose={onChoose} />
        <StepList
          title="Now"
          run={run}
          steps={[...run.cursors.difference(new Set(waiting))]}
          onChoose={onChoose}
        />
        <Facts title="Outputs" values={outputs} />
        <Facts title="Inputs" values={inputs} />
        <FileList title="Artifacts" paths={artifactsOf(run)} {...reading} />
        <Decisions run={run} decisions={gates} />
        {(standing === "running" || standing === "waiting") && <HowToContinue slug={slug} />}
      </div>
    </>
  );
}
