import { Blocks, EyeOff, Layers, Play, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { idOfFile } from "../../../engine/operations/self_serve/staging.ts";
import { tierOf } from "../../../engine/workflow/locate.ts";
import { DIALECT_NAMES } from "../build/dialect_pane.tsx";
import { markOfProblems } from "../build/problems.tsx";
import { Badge, Button } from "../parts/controls.tsx";
import { show } from "../parts/overlays.tsx";
import { count } from "../parts/words.ts";
import { draftOf, host, isUnsaved } from "../project.ts";
import { go, linkTo } from "../route.ts";
import { Promote, StartRun } from "./dialogs.tsx";
import type { Surveyed } from "./survey.ts";

export function WorkflowRow(
  { listed, workflow, files, problems, onStarted }: Surveyed & { onStarted(): void },
): ReactNode {
  const { file, id, tier, shadows, shadowedBy, inner, description } = listed;
  const mark = markOfProblems(problems ?? []);
  const overlays = workflow?.overlays?.map(({ file }) => file) ?? [];
  const unsaved = [...files, ...overlays].some((one) => draftOf(one) && isUnsaved(draftOf(one)!));
  const obstacle = !workflow ? "Fix its errors first" : unsaved ? "Save it first" : undefined;
  // Promoting is the way out of the tier's own limits.
  const broken = !problems ||
    problems.some(({ level, code }) => level === "error" && !code.startsWith("self-serve"));
  const unfit = broken || unsaved;
  const promote = (): void =>
    show(
      <Promote
        id={id}
        ids={files.filter((one) => tierOf(one) === tier).map((one) => idOfFile(one)!)}
      />,
    );
  return (
    <li aria-label={id} data-called={inner || undefined}>
      <span
        className="tile"
        data-tone={shadowedBy ? "grey" : inner ? "blue" : "accent"}
      >
        {inner ? <Blocks aria-hidden /> : <Workflow aria-hidden />}
      </span>
      <div className="grow">
        <div className="row">
          <a href={linkTo("build", file)} title={file} className="clip">{id}</a>
          {workflow && workflow.dialect !== "native" && <Badge>{DIALECT_NAMES[workflow.dialect]}</Badge>}
          {overlays.length > 0 && (
            <Badge tone="accent" icon={Layers}>{count(overlays.length, "overlay")}</Badge>
          )}
          {shadows && <Badge tone="teal" icon={Layers}>Shadows {shadows}</Badge>}
          {shadowedBy && <Badge icon={EyeOff}>Shadowed by {shadowedBy}</Badge>}
          {mark && <Badge tone={mark.tone} icon={mark.icon}>{mark.words}</Badge>}
          {unsaved && <Badge tone="amber">Unsaved</Badge>}
        </div>
        <p className="hint clip">
          {workflow ? workflow.description ?? file : mark?.detail ?? (description || file)}
        </p>
      </div>
      {workflow && <span className="hint">{count(workflow.nodes.length, "step")}</span>}
      {host().engine && tier === "self-serve" && !shadowedBy && (
        <Button look="quiet" disabled={unfit} title={unfit ? obstacle : undefined} onClick={promote}>
          Promote
        </Button>
      )}
      <Button look="quiet" disabled={!workflow} onClick={() => go("try", file)}>Try</Button>
      {host().engine && (
        <Button
          icon={Play}
          disabled={Boolean(obstacle)}
          title={obstacle}
          onClick={() => show(<StartRun workflow={workflow!} onStarted={onStarted} />)}
        >
          Run
        </Button>
      )}
    </li>
  );
}
