import { CircleAlert, Info } from "lucide-react";
import type { ReactNode } from "react";
import { findPlace, isWithinStep } from "../../../engine/run/scope.ts";
import { duration } from "../../../engine/base/duration.ts";
import type { Values } from "../../../engine/base/json.ts";
import type { StepTexts } from "../../protocol.ts";
import { itemAt } from "../../standing.ts";
import { withoutCommands } from "../../wording.ts";
import { gistOf, lookOf } from "../canvas/looks.ts";
import { Badge, Notice, Verbatim } from "../parts/controls.tsx";
import { Log } from "../parts/log.tsx";
import { PaneHead } from "../parts/pane_head.tsx";
import { unlessSame, usePolled } from "../parts/polling.ts";
import { host } from "../project.ts";
import {
  Decisions,
  Facts,
  FileList,
  type OpenDocument,
  Part,
  shownAt,
  StepList,
  type Waiting,
} from "./facts.tsx";
import { STATUSES, type Statuses } from "./statuses.ts";

interface Props {
  statuses: Statuses;
  path: string;
}

/** What a step of a real run was told, and its log as that grows. */
export function useStepTexts(slug: string, path: string): StepTexts | undefined {
  return usePolled<StepTexts>(
    path,
    1000,
    async (last) => unlessSame(last, await host().runs!.step(slug, path)),
  ).value;
}

/** One step of a real run. */
export function StepPane(
  { statuses, path, waiting, onChoose, ...reading }: Props & OpenDocument & Waiting,
): ReactNode {
  const { run } = statuses;
  const texts = useStepTexts(run.state.slug, path) ?? {};
  const entry = run.entry(path);
  return (
    <>
      <StepHead statuses={statuses} path={path} />
      <div className="pane-body" tabIndex={0}>
        <StepList
          title="Waiting for you"
          run={run}
          steps={waiting.filter((step) => isWithinStep(step, path))}
          onChoose={onChoose}
        />
        <StepResult statuses={statuses} path={path} />
        <FileList
          title="Files"
          paths={[...entry?.artifact ?? [], ...shownAt(run, path)]}
          {...reading}
        />
        <Texts texts={texts} />
        <Facts
          title="Details"
          values={{
            model: entry?.model,
            skill: entry?.skill || undefined,
            visits: entry?.visits,
            "failed attempts": entry?.attempts || undefined,
            took: entry?.duration_ms === undefined ? undefined : duration(entry.duration_ms),
            "reported via": entry?.via,
            branch: entry?.worktree?.branch,
            cached: entry?.cached,
            ...entry?.telemetry,
          }}
        />
      </div>
    </>
  );
}

export function StepHead({ statuses, path }: Props): ReactNode {
  const node = findPlace(statuses.run, path)?.node;
  const { icon, tone, name } = lookOf({ type: node?.type ?? "agent" });
  const { words, ...look } = STATUSES[statuses.ofStep(path)];
  return (
    <PaneHead
      icon={icon}
      tone={tone}
      kind={`${name} · ${path}`}
      title={node?.label ?? node?.id ?? path}
      item={itemAt(statuses.run, path)}
    >
      <Badge {...look}>{words}</Badge>
    </PaneHead>
  );
}

export function StepResult({ statuses: { run }, path }: Props): ReactNode {
  const entry = run.entry(path);
  const reason = entry?.unresolved ?? entry?.reason;
  const skipped = entry?.status === "skipped";
  const node = findPlace(run, path)?.node as Values | undefined;
  return (
    <>
      {reason && (
        <Notice tone={skipped ? "grey" : "red"} icon={skipped ? Info : CircleAlert}>
          <p>{withoutCommands(reason)}</p>
        </Notice>
      )}
      {!entry?.node_type && node && (
        <Part title="As written">
          <p className="written">{gistOf(node)}</p>
        </Part>
      )}
      <Facts title="Outputs" values={entry?.outputs ?? {}} />
      <Facts title="Answers" values={entry?.interview?.answers ?? {}} />
      <Decisions run={run} decisions={run.state.gates.filter(({ step }) => step === path)} />
    </>
  );
}

export function Texts({ texts: { prompt, rerendered, command, log } }: { texts: StepTexts }): ReactNode {
  return (
    <>
      {prompt && (
        <Part title="Prompt">
          <Verbatim label="Prompt" text={prompt} />
          {rerendered && (
            <p className="hint">
              Rendered from the run's present values, so it may differ from what was sent.
            </p>
          )}
        </Part>
      )}
      {command && (
        <Part title="Command">
          <Verbatim label="Command" text={command} />
        </Part>
      )}
      {log !== undefined && (
        <Part title="Log">
          <Log text={log} />
        </Part>
      )}
    </>
  );
}
