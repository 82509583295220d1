import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Moment } from "../../../engine/run/history/timeline.ts";
import { withoutCommands } from "../../wording.ts";
import type { Tone } from "../canvas/looks.ts";
import { useRemembered } from "../parts/remembered.ts";

interface Props {
  moments: Moment[];
  earlier: number;
  onChoose(step: string): void;
}

const TONES: Partial<Record<Moment["kind"], Tone>> = {
  entered: "blue",
  retried: "red",
  asked: "amber",
  decided: "accent",
  answered: "accent",
};

function toneOf(kind: Moment["kind"], text: string): Tone {
  if (kind !== "finished" && kind !== "ended") return TONES[kind] ?? "grey";
  return /^(?:The run )?failed/.test(text) ? "red" : text.startsWith("skipped") ? "grey" : "green";
}

/** A person's own words stay as they are. */
function said(kind: Moment["kind"], text: string): string {
  return kind === "decided" || kind === "note" ? text : withoutCommands(text);
}

/** What happened, latest first. */
export function Timeline({ moments, earlier, onChoose }: Props): ReactNode {
  const [open, setOpen] = useRemembered("timeline", true);
  return (
    <section className="timeline" aria-label="Timeline">
      <button type="button" className="row eyebrow" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="grow">Timeline</span>
        {open ? <ChevronDown aria-hidden /> : <ChevronUp aria-hidden />}
      </button>
      {open && (
        <ol tabIndex={0}>
          {moments.map(({ at, step, kind, text }, index) => (
            <li key={earlier + index} data-tone={toneOf(kind, text)}>
              <time dateTime={at} title={new Date(at).toLocaleString()}>
                {new Date(at).toTimeString().slice(0, 8)}
              </time>
              <i className="dot" />
              {step && (
                <button
                  type="button"
                  className="clip"
                  onClick={() => onChoose(step)}
                >
                  {step}
                </button>
              )}
              <span className="clip grow" title={said(kind, text)}>{said(kind, text)}</span>
            </li>
          )).reverse()}
          {earlier > 0 && <li className="hint">and {earlier.toLocaleString("en")} earlier</li>}
        </ol>
      )}
    </section>
  );
}
