import { ViewportPortal } from "@xyflow/react";
import { Plus, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Link } from "../../diagram/diagram.ts";
import type { Point } from "../../diagram/geometry.ts";
import { labelOf } from "../../diagram/labels.ts";
import type { Layout } from "../../diagram/layout.ts";
import type { Tone } from "./looks.ts";

interface Props {
  links: Link[];
  layout: Layout;
  selected?: string;
  /** In a run: whether the link was followed. */
  taken?(link: Link): boolean;
  onSelect?(key: string): void;
  onInsert?(link: Link, at: Point): void;
}

const ARROW_TONES: Tone[] = ["grey", "accent", "green", "red", "pink"];

/** Every link in one drawing, which stays quick with hundreds of them. */
export function Wires({ links, layout, selected, taken, onSelect, onInsert }: Props): ReactNode {
  const isStrong = (link: Link): boolean => link.key === selected || Boolean(taken?.(link));
  const toneOf = (link: Link): Tone => {
    if (link.key === selected) return "accent";
    if (taken) return taken(link) ? "green" : "grey";
    return link.kind.startsWith("on_") ? "red" : link.loop ? "pink" : "grey";
  };
  return (
    <ViewportPortal>
      <svg className="wires" aria-hidden>
        {ARROW_TONES.map((tone) => (
          <marker
            key={tone}
            id={`arrow-${tone}`}
            data-tone={tone}
            markerUnits="userSpaceOnUse"
            markerWidth="9"
            markerHeight="10"
            refX="7"
            refY="5"
            orient="auto"
          >
            <path d="M1,1.5L8,5L1,8.5Z" />
          </marker>
        ))}
        {/* Loops share their way up, so those that stand out are drawn last. */}
        {links.toSorted((a, b) => Number(isStrong(a)) - Number(isStrong(b))).map((link) => (
          <g
            key={link.key}
            data-tone={toneOf(link)}
            data-kind={link.kind}
            data-strong={isStrong(link) || undefined}
          >
            <path
              className="wire"
              d={layout.wires.get(link.key)!.path}
              markerEnd={`url(#arrow-${toneOf(link)})`}
            />
            {onSelect && (
              <path
                className="wire-hit"
                d={layout.wires.get(link.key)!.path}
                onClick={() => onSelect(link.key)}
              />
            )}
          </g>
        ))}
      </svg>
      {links.map((link) => {
        const { x, y } = layout.wires.get(link.key)!.label;
        const words = labelOf(link);
        const label = <>{link.loop && <RotateCcw role="img" aria-label="Loop" />}{words}</>;
        const shared = { className: "wire-label", "data-tone": toneOf(link), title: link.label };
        return (words || onInsert) && (
          <div key={link.key} className="wire-spot nopan" style={{ left: x, top: y }}>
            {words && (onSelect
              ? (
                <button
                  type="button"
                  {...shared}
                  onClick={() => onSelect(link.key)}
                >
                  {label}
                </button>
              )
              : <span {...shared}>{label}</span>)}
            {onInsert && (
              <button
                type="button"
                className="wire-add"
                tabIndex={-1}
                aria-label={`Insert a step between ${link.from.title} and ${link.to.title}`}
                onClick={({ clientX, clientY }) => onInsert(link, { x: clientX, y: clientY })}
              >
                <Plus aria-hidden />
              </button>
            )}
          </div>
        );
      })}
    </ViewportPortal>
  );
}
