/**
 * The small lists that the panes beside a run are made of.
 *
 * @module
 */
import { ChevronRight, FileText, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { wasShown } from "../../../engine/run/paths.ts";
import type { Run } from "../../../engine/run/run.ts";
import { findPlace } from "../../../engine/run/scope.ts";
import type { GateDecision } from "../../../engine/run/state.ts";
import type { Json } from "../../../engine/base/json.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { truncate } from "../../../engine/base/text.ts";
import { askOf } from "../../standing.ts";
import { Badge } from "../parts/controls.tsx";
import { ago, count } from "../parts/words.ts";

const MAX_LISTED = 200;
const LONGEST_UNFOLDED = 280;
const LONGEST_SHOWN = 20_000;

export interface OpenDocument {
  /** The file that is open. */
  reading?: string;
  onRead(path: string): void;
}

export interface Waiting {
  /** The steps that have a question. */
  waiting: string[];
  onChoose(step: string): void;
}

/** The files that a gate shows, less those that it says are missing. */
export function shownAt(run: Run, step: string): string[] {
  return Object.entries(run.entry(step)?.shown ?? {}).flatMap(([path, hash]) => wasShown(hash) ? path : []);
}

export function artifactsOf({ state }: Run): string[] {
  return [...new Set(Object.values(state.steps).flatMap(({ proof }) => Object.keys(proof ?? {})))];
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack tight">
      <h3 className="eyebrow">{title}</h3>
      {children}
    </section>
  );
}

function Listing<T>(
  { title, items, draw, max = MAX_LISTED }: {
    title: string;
    items: T[];
    max?: number;
    draw(item: T, index: number): ReactNode;
  },
): ReactNode {
  return items.length > 0 && (
    <Part title={title}>
      {items.slice(0, max).map(draw)}
      {items.length > max && <p className="hint">and {(items.length - max).toLocaleString("en")} more</p>}
    </Part>
  );
}

export function Facts(
  { title, values }: { title: string; values: Record<string, Json | undefined> },
): ReactNode {
  const known = Object.entries(values).filter(([, value]) => value !== undefined);
  return known.length > 0 && (
    <Part title={title}>
      <dl className="facts">
        {known.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Value value={value!} />
            </dd>
          </div>
        ))}
      </dl>
    </Part>
  );
}

/** A long value is folded. */
function Value({ value }: { value: Json }): ReactNode {
  const text = toText(value);
  if (text.length <= LONGEST_UNFOLDED) return text;
  return (
    <details>
      <summary className="clip">
        {Array.isArray(value) ? count(value.length, "item") : truncate(text, 60)}
      </summary>
      <pre>{truncate(typeof value === "string" ? value : JSON.stringify(value, null, 1), LONGEST_SHOWN)}</pre>
    </details>
  );
}

/** Opens something to read in the middle of the page. */
export function Listed(
  { icon: Icon, words, title, on, onClick }: {
    icon: LucideIcon;
    words: string;
    title?: string;
    on: boolean;
    onClick(): void;
  },
): ReactNode {
  return (
    <button type="button" className="listed" aria-pressed={on} title={title} onClick={onClick}>
      <Icon aria-hidden />
      <span className="clip grow">{words}</span>
      <small>Read</small>
    </button>
  );
}

export function FileList(
  { title, paths, reading, onRead }: OpenDocument & { title: string; paths: string[] },
): ReactNode {
  const draw = (path: string): ReactNode => (
    <Listed
      key={path}
      icon={FileText}
      words={path.replace(/^\.maestro\/runs\/[^/]+\//, "")}
      title={path}
      on={path === reading}
      onClick={() => onRead(path)}
    />
  );
  return <Listing title={title} items={paths} draw={draw} />;
}

/** A step as a person knows it: by its item, if it has one, and its label. */
export function nameOfStep(run: Run, step: string): string {
  const { title, item } = askOf(run, { step, token: "" });
  return item ? `${item}: ${title}` : title === step.split("/").at(-1) ? step : title;
}

export function StepList(
  { title, run, steps, onChoose }: { title: string; run: Run; steps: string[]; onChoose(step: string): void },
): ReactNode {
  const draw = (step: string): ReactNode => (
    <button
      key={step}
      type="button"
      className="listed"
      title={step}
      onClick={() => onChoose(step)}
    >
      <span className="clip grow">{nameOfStep(run, step)}</span>
      <ChevronRight aria-hidden />
    </button>
  );
  return <Listing title={title} items={steps} max={12} draw={draw} />;
}

/** An option as the person saw it. */
function optionLabel(run: Run, step: string, option: string): string {
  const node = findPlace(run, step)?.node;
  return (node?.type === "gate" && node.options.find(({ id }) => id === option)?.label) || option;
}

export function Decisions({ run, decisions }: { run: Run; decisions: GateDecision[] }): ReactNode {
  const draw = ({ step, option, input, via, input_via, at }: GateDecision, index: number): ReactNode => (
    <div key={index} className="decided">
      <div className="row">
        <strong className="clip grow">{optionLabel(run, step, option)}</strong>
        <Badge tone={via === "lead" ? "amber" : "green"}>via {via}</Badge>
        {input_via && <Badge tone={input_via === "lead" ? "amber" : "green"}>text via {input_via}</Badge>}
      </div>
      {input && <p className="typed">{input}</p>}
      <p className="hint clip">{step} · {ago(at)}</p>
    </div>
  );
  return <Listing title="Decisions" items={decisions.toReversed()} draw={draw} />;
}
