import { FileWarning } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { own, type Values } from "../../../engine/base/json.ts";
import type { Problem } from "../../../engine/workflow/problem.ts";
import { type Card, diagramOf, type Link } from "../../diagram/diagram.ts";
import { keyOf, levelOf, pathOf, tracksAt } from "../../diagram/levels.ts";
import { Canvas } from "../canvas/canvas.tsx";
import { TYPES } from "../canvas/looks.ts";
import { Boundary } from "../parts/boundary.tsx";
import { Breadcrumbs, Button, Notice } from "../parts/controls.tsx";
import { show, toast } from "../parts/overlays.tsx";
import { useRemembered } from "../parts/remembered.ts";
import { draftOf, setText, sourcesOver, useProject, useTexts } from "../project.ts";
import { Analysis, type Range } from "./analysis.ts";
import { crumbsTo } from "./crumbs.ts";
import { DialectPane } from "./dialect_pane.tsx";
import { Conflict } from "./file_dialogs.tsx";
import { Gestures } from "./gestures.tsx";
import { Inspector } from "./inspector.tsx";
import { moveTo, usePlace } from "./place.ts";
import { childOf } from "./placeholders.ts";
import { markOfProblems, ProblemList } from "./problems.tsx";
import { useShortcuts } from "./shortcuts.tsx";
import { SourcePane } from "./source_pane.tsx";
import { Toolbar } from "./toolbar.tsx";

export function BuildView({ file }: { file: string }): ReactNode {
  const texts = useTexts();
  const analysis = useMemo(() => new Analysis(file, sourcesOver(texts)), [file, texts]);
  // While the text cannot be read, the canvas keeps the last graph that could.
  const readable = useRef<Values>({});
  const document = readable.current = analysis.document ?? readable.current;
  const wanted = usePlace(file);
  // The DAG dialect translates to one dag step, whose inside is what its author thinks of as the workflow.
  const top = analysis.dialect === "dag" && tracksAt(document, ["nodes", 0]).length ? ["nodes", 0] : [];
  const place = wanted.level.length && tracksAt(document, wanted.level).length
    ? wanted
    : { ...wanted, level: top };
  const diagram = useMemo(() => diagramOf(tracksAt(document, place.level)), [document, keyOf(place.level)]);
  const select = (selected: string | undefined): void => moveTo({ ...place, selected });
  const gestures = new Gestures(file, diagram, place.selected, select);
  const { editable } = analysis;
  const [wantsSource, setWantsSource] = useRemembered("source", innerWidth >= 1680);
  const showSource = wantsSource || !editable;
  const [jump, setJump] = useState<Range>();
  useShortcuts(file);

  const open = ({ key, step }: Card): void => {
    if (step!.type !== "subworkflow") return moveTo({ ...place, level: pathOf(key), selected: undefined });
    const child = childOf(analysis, step!);
    if (!child) return toast("Name a workflow that exists first", true);
    moveTo({
      file: child.file,
      level: [],
      callers: [...place.callers, { file, level: place.level, selected: key }],
    });
  };
  const selectAt = (offset: number): void => {
    const step = analysis.stepAt(offset);
    moveTo({ ...place, level: levelOf(step), selected: keyOf(step) || undefined });
  };
  const goToProblem = (problem: Problem): void => {
    if (problem.file !== file) return moveTo({ file: problem.file, level: [], callers: [] });
    selectAt(analysis.rangeOfProblem(problem).from);
    setJump(analysis.rangeOfProblem(problem));
  };
  const problemsOf = ({ key, step }: Card): Problem[] => {
    if (!step || !analysis.problems.length) return [];
    const child = step.type === "subworkflow" ? childOf(analysis, step)?.file : undefined;
    return [
      ...analysis.problemsIn(pathOf(key)),
      ...analysis.problems.filter((one) => one.file === child && child !== file),
    ];
  };

  return (
    <>
      <Toolbar file={file} showSource={showSource} onToggleSource={() => setWantsSource(!wantsSource)} />
      <ChangedOnDisk file={file} />
      <div className="panes">
        {showSource && (
          <section className="pane left source-pane" aria-label="Source">
            <SourcePane
              analysis={analysis}
              chosen={gestures.card
                ? analysis.rangeOf(pathOf(gestures.card.key))
                : gestures.link && rangeOfLink(analysis, gestures.link)}
              selection={place.selected}
              jump={jump}
              onChange={(text) => setText(file, text, "source")}
              onCursor={selectAt}
            />
          </section>
        )}
        <div className="centre" data-stale={!analysis.document || undefined}>
          <Canvas
            diagram={diagram}
            scene={`${file} ${keyOf(place.level)}`}
            selected={place.selected}
            markOf={(card) => markOfProblems(problemsOf(card))}
            onSelect={select}
            onOpen={open}
            editing={editable ? gestures : undefined}
          >
            <Breadcrumbs crumbs={crumbsTo(place, analysis)} />
            {editable && <Palette onAdd={(type) => gestures.add(type)} />}
          </Canvas>
          <ProblemList file={file} problems={analysis.problems} onChoose={goToProblem} />
        </div>
        <aside className="pane right" aria-label="Inspector" onKeyDown={backToGraph}>
          {editable
            ? (
              <Boundary about={analysis}>
                <Inspector analysis={analysis} gestures={gestures} onOpen={open} />
              </Boundary>
            )
            : <DialectPane analysis={analysis} />}
        </aside>
      </div>
    </>
  );
}

function backToGraph({ key }: KeyboardEvent): void {
  if (key !== "Escape") return;
  const chosen = document.querySelector<HTMLElement>("[data-chosen] > .card-body");
  (chosen ?? document.querySelector<HTMLElement>(".canvas-frame"))?.focus({ preventScroll: true });
}

function rangeOfLink(analysis: Analysis, { kind, from, to, at }: Link): Range | undefined {
  return kind === "start"
    ? undefined
    : analysis.rangeOf([...pathOf((kind === "needs" ? to : from).key), ...at.slice(0, 2)]);
}

function Palette({ onAdd }: { onAdd(type: string): void }): ReactNode {
  return (
    <div className="palette floating" role="group" aria-label="Add a step">
      <b className="eyebrow" aria-hidden>Add</b>
      {Object.entries(TYPES).map(([type, { name, purpose, icon: Icon, tone }]) => (
        <button
          key={type}
          type="button"
          data-tone={tone}
          aria-label={`Add ${name}`}
          onClick={() => onAdd(type)}
        >
          <Icon aria-hidden />
          <span className="floating">
            <strong>{name}</strong> {purpose}
          </span>
        </button>
      ))}
    </div>
  );
}

function ChangedOnDisk({ file }: { file: string }): ReactNode {
  const onDisk = useProject(({ workspace }) => own(workspace.sources, file));
  return onDisk !== undefined && onDisk !== draftOf(file)!.base && (
    <Notice tone="amber" icon={FileWarning}>
      <p>This file changed on disk while you were editing it.</p>
      <Button onClick={() => show(<Conflict path={file} onDisk={onDisk} />)}>Compare</Button>
    </Notice>
  );
}
