/** Finds where a value stands in a document's text. Nothing here runs unless there is a problem. @module */
import { type Event, EVENT_ID, getScalarValue, parseEvents } from "js-yaml";
import type { Finding, Position } from "../problem.ts";

/** A range of the text, and those of the values inside it. */
interface Span {
  start: number;
  end: number;
  /** The key that it is the value of. */
  key?: Span;
  children?: Map<string | number, Span>;
}

/** A position with the text of its line. */
export type Spot = Position & { source: string };

export class Positions {
  #root?: Span;
  #lineStarts?: number[];

  /** `parsed` gives the text that the parser read, which has the same offsets. */
  constructor(private readonly text: string, private readonly parsed: () => string) {}

  /** Where a finding points; at the nearest value around it when its path leads nowhere. */
  find({ path, atKey, needle }: Pick<Finding, "path" | "atKey" | "needle">): Spot {
    let span = this.#root ??= spansOf(this.parsed());
    for (const step of path) span = childOf(span, step) ?? span;
    if (needle && !span.children) {
      const index = this.text.slice(span.start, span.end).indexOf(needle);
      if (index >= 0) return this.at(span.start + index, needle.length);
    }
    // A list or map has no one line, and a blank value no text: their key stands for them.
    if (atKey || span.children || span.start < 0) span = span.key ?? span;
    const start = Math.max(span.start, 0);
    const indent = Math.max(this.text.slice(start, span.end).search(/\S/), 0);
    return this.at(start + indent, span.children ? Infinity : span.end - start - indent);
  }

  /** The spot at an offset, underlined no further than the end of its line. */
  at(offset: number, length = 1): Spot {
    const starts = this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (m) => m.index + 1)];
    let line = 0;
    for (let beyond = starts.length; beyond - line > 1;) {
      const middle = (line + beyond) >> 1;
      if (starts[middle] <= offset) line = middle;
      else beyond = middle;
    }
    const source = this.text.slice(starts[line], (starts[line + 1] ?? this.text.length + 1) - 1);
    const column = offset - starts[line];
    const room = source.trimEnd().length - column;
    return { line: line + 1, column: column + 1, length: Math.max(Math.min(length, room), 1), source };
  }
}

function childOf(span: Span, step: string | number): Span | undefined {
  const direct = span.children?.get(step);
  const merged = span.children?.get("<<");
  if (direct || !merged) return direct;
  for (const source of merged.children?.has(0) ? merged.children.values() : [merged]) {
    const inherited = childOf(source, step);
    if (inherited) return inherited;
  }
}

function spansOf(text: string): Span {
  const events = parseEvents(text, {});
  const anchors = new Map<string, Span>();
  let next = 1;

  const read = (event: Event | undefined): Span => {
    if (!event || !("anchorStart" in event)) return { start: 0, end: 0 };
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return { start: 0, end: 0, ...anchors.get(anchor), key: undefined };
    const span: Span = event.type === EVENT_ID.SCALAR
      ? { start: event.valueStart, end: event.valueEnd }
      : { start: event.start, end: event.start, children: new Map() };
    if (anchor) anchors.set(anchor, span);
    if (!span.children) return span;
    for (let item = events[next++]; item.type !== EVENT_ID.POP; item = events[next++]) {
      const first = read(item);
      if (event.type === EVENT_ID.SEQUENCE) {
        span.children.set(span.children.size, first.start < 0 ? { start: span.start, end: span.end } : first);
      } else {
        const name = item.type === EVENT_ID.SCALAR ? getScalarValue(text, item) : "";
        span.children.set(name, Object.assign(read(events[next++]), { key: first }));
      }
    }
    return span;
  };
  return read(events[next++]);
}
