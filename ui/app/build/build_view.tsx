import { FileWarning } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useReducer, useRef, useState } from "react";
import { own, type Values } from "../../../engine/base/json.ts";
import { readOverlays } from "../../../engine/workflow/overlays/overlay.ts";
import type { Node } from "../../../engine/workflow/plan.ts";
import type { DocumentPath, Problem } from "../../../engine/workflow/problem.ts";
import { type Card, diagramOf, type Link } from "../../diagram/diagram.ts";
import { keyOf, levelOf, pathOf, stepsIn, tracksAt } from "../../diagram/levels.ts";
import { Canvas } from "../canvas/canvas.tsx";
import { TYPE_NAMES, TYPES } from "../canvas/looks.ts";
import { Boundary } from "../parts/boundary.tsx";
import { Breadcrumbs, Button, Notice } from "../parts/controls.tsx";
import { show, toast } from "../parts/overlays.tsx";
import { useRemembered } from "../parts/remembered.ts";
import { draftOf, useProject } from "../project.ts";
import type { Analysis } from "./analysis.ts";
import { crumbsTo } from "./crumbs.ts";
import { DialectPane } from "./dialect_pane.tsx";
import { setSource } from "./edit_file.ts";
import { Conflict } from "./file_dialogs.tsx";
import { Gestures } from "./gestures.tsx";
import { Inspector } from "./inspector.tsx";
import { OverlayBar, useOverlayChoice } from "./overlay_choice.tsx";
import { moveTo, usePlace } from "./place.ts";
import { childOf } from "./placeholders.ts";
import { markOfProblems, ProblemList } from "./problems.tsx";
import { useShortcuts } from "./shortcuts.tsx";
import { SourcePane } from "./source_pane.tsx";
import type { Range } from "./source_text.ts";
import { Toolbar } from "./toolbar.tsx";

const TYPING_PAUSE_MS = 400;

export function BuildView({ file }: { file: string }): ReactNode {
  const choice = useOverlayChoice(file);
  const { analysis } = choice;
  const { edited, editable } = analysis;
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
  const gestures = new Gestures(analysis, diagram, place.selected, select);
  const [wantsSource, setWantsSource] = useRemembered("source", innerWidth >= 1680);
  // Once the text has been needed it stays, so that the keystroke which repairs it is not the last one heard.
  const [needsSource, setNeedsSource] = useState(false);
  if (!editable && !needsSource) setNeedsSource(true);
  const showSource = wantsSource || needsSource;
  const [jump, setJump] = useState<Range>();
  const toggleSource = (): void => (setWantsSource(!showSource), setNeedsSource(false), setJump(undefined));
  useShortcuts(edited);
  useProofs(analysis);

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
  const selectStep = (step: DocumentPath): void =>
    moveTo({ ...place, level: levelOf(step), selected: keyOf(step) || undefined, problem: undefined });
  const goToProblem = (problem: Problem): void => {
    const overlay = readOverlays(analysis.sources).find(({ document }) => document.file === problem.file);
    const owner = overlay ? overlay.target ?? file : problem.file;
    if (owner === file) return moveTo({ ...place, problem });
    const { path = [] } = stepsIn(document).find(({ step }) => childOf(analysis, step)?.file === owner) ?? {};
    const caller = { file, level: levelOf(path), selected: keyOf(path) || undefined };
    moveTo({ file: owner, level: [], callers: [...place.callers, caller], problem });
  };
  useEffect(() => {
    const { problem } = place;
    if (!problem) return;
    const step = analysis.stepOf(problem);
    // An overlay can mend a step of the workflow's own file. Anything else is mended where it is written.
    if (problem.file !== edited && draftOf(problem.file) && (!step.length || problem.file !== file)) {
      return choice.choose(problem.file);
    }
    selectStep(step);
    if (problem.file !== edited) return;
    setNeedsSource(true);
    setJump(analysis.source.rangeAt(problem));
  }, [place.problem, edited]);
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
      <Toolbar file={file} edited={edited} showSource={showSource} onToggleSource={toggleSource} />
      <OverlayBar {...choice} />
      <ChangedOnDisk file={edited} />
      <div className="panes building">
        {showSource && (
          <section className="pane left source-pane" aria-label="Source">
            <SourcePane
              analysis={analysis}
              chosen={gestures.card
                ? analysis.rangeOf(pathOf(gestures.card.key))
                : gestures.link && rangeOfLink(analysis, gestures.link)}
              selection={place.selected}
              jump={jump}
              onChange={(text) => setSource(analysis, text, "source")}
              onCursor={(offset) => selectStep(analysis.stepAt(offset))}
            />
          </section>
        )}
        <div className="centre" data-stale={!analysis.document || undefined}>
          {editable && <Palette onAdd={(type) => gestures.add(type)} />}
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
          </Canvas>
          <ProblemList
            file={edited}
            problems={analysis.problems}
            proving={analysis.awaitsProof}
            onChoose={goToProblem}
          />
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

function Palette({ onAdd }: { onAdd(type: Node["type"]): void }): ReactNode {
  return (
    <div className="palette" role="group" aria-label="Add a step">
      <b className="eyebrow" aria-hidden>Add</b>
      {TYPE_NAMES.map((type) => {
        const { name, purpose, icon: Icon, tone } = TYPES[type];
        return (
          <button
            key={type}
            type="button"
            data-tone={tone}
            aria-label={`Add ${name}`}
            title={`${name}: ${purpose}`}
            onClick={() => onAdd(type)}
          >
            <Icon aria-hidden />
            <span>{name}</span>
          </button>
        );
      })}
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

/** Proves a workflow's guarantees once the typing pauses, since that takes longer than linting. */
function useProofs(analysis: Analysis): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!analysis.awaitsProof) return;
    const timer = setTimeout(() => (analysis.prove(), redraw()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [analysis]);
}
