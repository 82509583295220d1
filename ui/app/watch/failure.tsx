import type { ReactNode } from "react";
import type { Run } from "../../../engine/run/run.ts";
import { isWithinStep } from "../../../engine/run/scope.ts";
import type { StepEntry } from "../../../engine/run/state.ts";
import { subjectOf } from "../../standing.ts";
import { Log } from "../parts/log.tsx";
import { Sheet } from "./sheet.tsx";
import { useStepTexts } from "./step_pane.tsx";

/** The step whose log explains the question at a step: that step, or the last to fail inside it. */
export function failedStepAt(run: Run, step: string): string | undefined {
  const entry = run.entry(step);
  if (!entry?.pending_ask || entry.pending_ask.kind === "budget") return undefined;
  if (hasLog(entry)) return step;
  const subject = subjectOf(run, step);
  return Object.entries(run.state.steps).findLast(([path, inner]) =>
    path !== step && isWithinStep(path, subject) && inner.status === "failed" && hasLog(inner)
  )?.[0];
}

/** An agent's step has one when a command checked it. */
function hasLog({ node_type, reason = "" }: Readonly<StepEntry>): boolean {
  const isTask = node_type === "agent" || node_type === "builtin";
  return node_type === "script" || (isTask && reason.includes("(output in "));
}

export function LogSheet(
  { slug, step, onClose }: { slug: string; step: string; onClose(): void },
): ReactNode {
  const texts = useStepTexts(slug, step);
  return (
    <Sheet label="Output" title={texts?.command ?? step} onClose={onClose}>
      {texts && (
        <Log text={texts.log ?? "The log is in the checkout that ran this step, and not in this one."} />
      )}
    </Sheet>
  );
}
