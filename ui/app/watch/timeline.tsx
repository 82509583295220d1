import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Moment } from "../../protocol.ts";
import type { Tone } from "../canvas/looks.ts";
import { useRemembered } from "../parts/remembered.ts";

interface Props {
  moments: Moment[];
  earlier: number;
  slug: string;
  onChoose(step: string): void;
}

const TONES: Record<string, Tone> = {
  done: "green",
  failed: "red",
  retried: "red",
  asked: "amber",
  decided: "accent",
};

/** What happened, latest first. */
export function Timeline({ moments, earlier, slug, onChoose }: Props): ReactNode {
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
            <li key={earlier + index} data-tone={TONES[kind] ?? "grey"}>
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
              <span className="clip grow" title={text}>{text}</span>
            </li>
          )).reverse()}
          {earlier > 0 && (
            <li className="hint">
              {earlier.toLocaleString("en")} earlier: <code>maestro log --slug {slug}</code>
            </li>
          )}
        </ol>
      )}
    </section>
  );
}
