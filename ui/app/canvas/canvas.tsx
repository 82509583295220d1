import { type Node, type OnConnectEnd, ReactFlow, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Network, Plus } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Card, Diagram, Link } from "../../diagram/diagram.ts";
import { middleOf, type Point } from "../../diagram/geometry.ts";
import { type Layout, layOut, signatureOf } from "../../diagram/layout.ts";
import { Boundary } from "../parts/boundary.tsx";
import { Empty, IconButton } from "../parts/controls.tsx";
import { count } from "../parts/words.ts";
import { useCamera } from "./camera.ts";
import { CARD_COMPONENTS, CardActions, type Mark } from "./cards.tsx";
import { opens } from "./looks.ts";
import { useWindow } from "./window.ts";
import { Wires } from "./wires.tsx";

/** What the mouse and keyboard may do to the graph. Points are on the screen. */
export interface Editing {
  /** A line was dragged from a card, or from the head of a link, and dropped on a card or on nothing. */
  drop(source: Card | Link, target: Card | undefined, at: Point): void;
  insert(link: Link, at: Point): void;
  remove(): void;
  /** Moves the keyboard to the form of the selected step. */
  enter(): void;
}

interface Props {
  diagram: Diagram;
  /** Names what is shown. The camera starts afresh when it changes. */
  scene: string;
  selected?: string;
  /** The card to keep in view when none is selected. */
  follow?: string;
  markOf(card: Card): Mark | undefined;
  taken?(link: Link): boolean;
  onSelect(key: string | undefined): void;
  onOpen(card: Card): void;
  editing?: Editing;
  children?: ReactNode;
}

const MAX_STEPS = 1000;
const GRIP = "@grip";
const DIRECTIONS: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

export function Canvas(props: Props): ReactNode {
  if (props.diagram.cards.filter(({ step }) => step).length > MAX_STEPS) {
    return (
      <Empty icon={Network} title="Too large to draw">
        <p>The canvas takes up to {count(MAX_STEPS, "step")} at one level. Move some into subworkflows.</p>
      </Empty>
    );
  }
  return (
    <ReactFlowProvider>
      <Boundary about={props.diagram}>
        <Flow {...props} />
      </Boundary>
    </ReactFlowProvider>
  );
}

function Flow(props: Props): ReactNode {
  const { diagram, scene, selected, follow, markOf, taken, onSelect, onOpen, editing } = props;
  const frame = useRef<HTMLDivElement>(null);
  const flow = useReactFlow();
  const [ready, setReady] = useState(false);
  const layout = useMemo(() => layOut(diagram), [signatureOf(diagram)]);
  const showAll = useCamera(frame, layout, scene, selected ?? follow, ready);
  const [dragged, setDragged] = useState<string>();
  const [drawn, onView] = useWindow(diagram, layout, [selected, dragged]);
  const chosenLink = diagram.links.find(({ key }) => key === selected);

  const nodes = drawn.cards.map((card): Node => {
    const { x, y, width, height } = layout.boxes.get(card.key)!;
    const data = { card, mark: markOf(card), chosen: card.key === selected, editable: Boolean(editing) };
    return {
      id: card.key,
      type: "card",
      position: { x, y },
      width,
      height,
      measured: { width, height },
      data,
    };
  });
  if (editing && chosenLink) {
    const { x, y } = layout.wires.get(chosenLink.key)!.tip;
    const size = { width: 14, height: 14 };
    nodes.push({
      id: GRIP,
      type: "grip",
      position: { x: x - 7, y: y - 7 },
      ...size,
      measured: size,
      data: {},
    });
  }

  const onConnectEnd: OnConnectEnd = (event, { fromNode }) => {
    const { clientX: x, clientY: y } = "changedTouches" in event ? event.changedTouches[0] : event;
    const under = document.elementsFromPoint(x, y);
    const keys = under.map((element) => element.closest<HTMLElement>(".react-flow__node")?.dataset.id);
    const source = fromNode?.id === GRIP ? chosenLink : diagram.cards.find(({ key }) => key === fromNode?.id);
    const target = diagram.cards.find(({ key }) => keys.includes(key));
    const onOwnHandle = under[0]?.classList.contains("react-flow__handle") && keys[0] === fromNode?.id;
    if (source && !onOwnHandle && under.includes(frame.current!)) editing?.drop(source, target, { x, y });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const card = diagram.cards.find(({ key }) => key === selected);
    const onCard = card && (event.target as HTMLElement).dataset.key === selected;
    if (event.key in DIRECTIONS) {
      const next = neighbour(diagram, layout, card, DIRECTIONS[event.key]);
      if (!next) return;
      flushSync(() => onSelect(next.key));
      frame.current!.querySelector<HTMLElement>(`[data-key="${CSS.escape(next.key)}"]`)?.focus({
        preventScroll: true,
      });
    } else if (event.key === "Enter" && onCard && opens(card.step)) {
      frame.current!.focus();
      onOpen(card);
    } else if (event.key === "Enter" && onCard && editing) editing.enter();
    else if ((event.key === "Delete" || event.key === "Backspace") && editing) {
      frame.current!.focus();
      editing.remove();
    } else if (event.key === "Escape") onSelect(undefined);
    else return;
    event.preventDefault();
  };

  const choose = (key: string): void => {
    frame.current!.focus();
    onSelect(key);
  };
  return (
    <div className="canvas">
      <div
        className="canvas-frame"
        ref={frame}
        role="group"
        aria-label="Graph"
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <CardActions value={{ select: onSelect, open: onOpen }}>
          <ReactFlow
            nodes={nodes}
            nodeTypes={CARD_COMPONENTS}
            nodesDraggable={false}
            nodesFocusable={false}
            disableKeyboardA11y
            deleteKeyCode={null}
            selectionKeyCode={null}
            panActivationKeyCode={null}
            connectOnClick={false}
            zoomOnDoubleClick={false}
            panOnScroll
            minZoom={0.02}
            maxZoom={1.6}
            style={{ opacity: ready ? 1 : 0 }}
            onInit={() => setReady(true)}
            onPaneClick={({ target }) =>
              (target as Element).matches(".react-flow__pane") && onSelect(undefined)}
            onViewportChange={onView}
            onConnectStart={(_, { nodeId }) => setDragged(nodeId ?? undefined)}
            onConnectEnd={onConnectEnd}
          >
            <Wires
              links={drawn.links}
              layout={layout}
              selected={selected}
              taken={taken}
              onSelect={editing && choose}
              onInsert={editing?.insert}
            />
          </ReactFlow>
        </CardActions>
      </div>
      <div className="zoom floating">
        <IconButton
          icon={Minus}
          label="Zoom out"
          data-repeats
          onClick={() => flow.zoomOut({ duration: 120 })}
        />
        <IconButton icon={Plus} label="Zoom in" data-repeats onClick={() => flow.zoomIn({ duration: 120 })} />
        <IconButton icon={Maximize} label="Show everything" onClick={showAll} />
      </div>
      {props.children}
    </div>
  );
}

/** The nearest step in a direction; with nothing selected, the first. */
function neighbour(
  { cards }: Diagram,
  { boxes }: Layout,
  from: Card | undefined,
  way: Point,
): Card | undefined {
  const steps = cards.filter(({ step }) => step);
  if (!from) return steps[0];
  const here = middleOf(boxes.get(from.key)!);
  return steps.map((card) => {
    const { x, y } = middleOf(boxes.get(card.key)!);
    const ahead = (x - here.x) * way.x + (y - here.y) * way.y;
    const aside = Math.abs((x - here.x) * way.y + (y - here.y) * way.x);
    return { card, ahead, distance: ahead + aside * (way.x ? 3 : 0.2) };
  }).filter(({ ahead }) => ahead > 1).sort((a, b) => a.distance - b.distance)[0]?.card;
}
