import { isMap, isScalar, type Node, parseDocument } from "yaml";
import type { DocumentPath, Position } from "../../../engine/workflow/problem.ts";
import { endOf, nodeAt } from "../../edit/splice.ts";

export interface Range {
  from: number;
  to: number;
}

/** Finds places in the text of one file. */
export class SourceText {
  #tree?: Node | null;
  #lineStarts?: number[];

  constructor(readonly text: string) {}

  /** Where a value stands, from its key on. */
  rangeOf(path: DocumentPath): Range | undefined {
    this.#tree ??= parseDocument(this.text).contents;
    const parent = nodeAt(this.#tree, path.slice(0, -1));
    const pair = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))
      : undefined;
    const first = (pair?.key ?? nodeAt(this.#tree, path)) as Node | undefined;
    return first && path.length ? { from: first.range![0], to: endOf(this.text, pair ?? first) } : undefined;
  }

  rangeAt({ line, column, length }: Position): Range {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    const from = Math.min((this.#lineStarts[line - 1] ?? Infinity) + column - 1, this.text.length);
    return { from, to: Math.min(from + length, this.text.length) };
  }

  /** Past the indentation and dashes that an offset stands in. */
  skipIndent(offset: number): number {
    return offset + /^[\s-]*/.exec(this.text.slice(offset, this.text.indexOf("\n", offset)))![0].length;
  }
}
