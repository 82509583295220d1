import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Ban, ChevronRight, CircleHelp, CornerDownRight, Flag, type LucideIcon, Play } from "lucide-react";
import { createContext, memo, type ReactNode, useContext } from "react";
import { isValues } from "../../../engine/base/json.ts";
import { truncate } from "../../../engine/base/text.ts";
import { describeMarks } from "../../../engine/workflow/overlays/marks.ts";
import { type Card, shortened } from "../../diagram/diagram.ts";
import { gistOf, lookOf, opens, type Tone } from "./looks.ts";

/** What a view adds to a card: a problem, or a status. It has words and a shape as well as a colour. */
export interface Mark {
  tone: Tone;
  icon: LucideIcon;
  words: string;
  /** Replaces the gist. */
  detail?: string;
  status?: string;
  note?: string;
  /** How much of a container is finished, from 0 to 1. */
  progress?: number;
}

export type CardNode = Node<{ card: Card; mark?: Mark; chosen: boolean; editable: boolean }, "card">;

export const CardActions = createContext<{ select(key: string): void; open(card: Card): void }>(null!);

const ENDINGS = {
  start: { icon: Play, tone: "accent" },
  end: { icon: Flag, tone: "grey" },
  abort: { icon: Ban, tone: "grey" },
  jump: { icon: CornerDownRight, tone: "blue" },
  missing: { icon: CircleHelp, tone: "red" },
} as const;

function CardView({ data: { card, mark, chosen, editable } }: NodeProps<CardNode>): ReactNode {
  const { select, open } = useContext(CardActions);
  const handle = editable && <Handle type="source" position={Position.Bottom} title="Drag to connect" />;
  if (card.shape !== "step") {
    const { icon: Icon, tone } = ENDINGS[card.shape];
    return (
      <div className="ending" data-shape={card.shape} data-tone={mark?.tone ?? tone}>
        <Icon aria-hidden />
        <span>{card.title}</span>
        {card.shape === "start" && handle}
      </div>
    );
  }
  const step = card.step!;
  const overlay = isValues(step.overlay) ? describeMarks(step.overlay) : undefined;
  const note = mark?.note ?? overlay?.split(", ").at(-1)?.replace(/ by .*\/(.*)\.\w+$/, " by $1") ??
    (step.when !== undefined && "if");
  const { icon: Icon, tone, name } = lookOf(step);
  return (
    <div
      className="card"
      data-step={String(step.id)}
      data-tone={mark?.tone}
      data-status={mark?.status}
      data-chosen={chosen || undefined}
      data-stack={opens(step) || undefined}
    >
      <button
        type="button"
        className="card-body"
        data-key={card.key}
        aria-pressed={chosen}
        onClick={() => select(card.key)}
        onDoubleClick={() => opens(step) && open(card)}
      >
        <span className="tile" data-tone={mark?.status ? mark.tone : tone} title={name}>
          <Icon role="img" aria-label={name} />
        </span>
        <span className="card-text">
          <strong>{card.title}</strong>
          <small>{truncate(mark?.detail ?? shortened(truncate(gistOf(step), 400), "‹$1›"), 80)}</small>
        </span>
        {mark?.words && (
          <span className="card-mark">
            <mark.icon aria-hidden />
            {mark.words}
          </span>
        )}
        {note && <span className="card-note" title={overlay}>{note}</span>}
      </button>
      {opens(step) && (
        <button
          type="button"
          className="card-open"
          aria-label={`Open ${card.title}`}
          onClick={() => open(card)}
        >
          <ChevronRight aria-hidden />
        </button>
      )}
      {mark?.progress !== undefined && (
        <span className="card-progress" style={{ scale: `${mark.progress} 1` }} />
      )}
      {handle}
    </div>
  );
}

/** The head of the selected link, which can be dragged to another step. */
function Grip(): ReactNode {
  return <Handle type="source" position={Position.Bottom} className="grip" title="Drag to another step" />;
}

export const CARD_COMPONENTS = { card: memo(CardView), grip: Grip };
