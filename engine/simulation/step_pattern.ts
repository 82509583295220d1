import { escapeRegExp } from "../base/text.ts";
import type { Plan } from "../workflow/plan.ts";
import { nearest } from "../base/suggest.ts";
import { ANY_ITEM, layoutOf, type Segment, type StepSite } from "./sites.ts";

interface Part {
  /** `**` stands for any number of levels. */
  id: string | RegExp;
  lane?: string;
}

/**
 * A way to name steps: a path in which `*` stands for any text within an id and `**` for any levels. In brackets
 * goes a branch, an item's index or its text; with none, or `[*]`, it means them all.
 */
export class StepPattern {
  readonly #parts: Part[] = [];
  /** Of two patterns that match a step, the one with the lower figure names it more closely. */
  readonly looseness: number = 0;

  constructor(readonly text: string) {
    for (const [, id, lane] of text.trim().matchAll(/([^/[]+)(?:\[([^\]]*)\]?)?/g)) {
      const wild = id !== "**" && id.includes("*");
      const expression = wild && id.split("*").map(escapeRegExp).join(".*");
      const part = {
        id: expression ? new RegExp(`^${expression}$`) : id,
        lane: lane === "*" ? undefined : lane,
      };
      this.#parts.push(part);
      this.looseness += (id === "**" ? 1000 : wild ? 100 : 0) - (part.lane === undefined ? 0 : 1);
    }
  }

  matches(segments: Segment[]): boolean {
    return matchFrom(this.#parts, this.#parts.length, segments, segments.length);
  }

  /** Whether it names a step, any step, in the scope that these segments end in. */
  sharesScopeWith(segments: Segment[]): boolean {
    return matchFrom(this.#parts, this.#parts.length - 1, segments, segments.length - 1);
  }

  sitesIn(plan: Plan): StepSite[] {
    const { byPath, sites } = layoutOf(plan);
    const exact = byPath.get(this.text);
    return exact ? [exact] : sites.filter(({ segments }) => this.matches(segments));
  }

  /** The step that was probably meant by a pattern that names none. */
  suggestionIn(plan: Plan): string | undefined {
    const { byPath, sites } = layoutOf(plan);
    const last = this.text.split("/").at(-1);
    return nearest(this.text, byPath.keys()) ?? sites.find(({ node }) => node.id === last)?.path;
  }
}

/** Matches the first `partCount` parts to the first `count` segments, from the end, where most paths differ. */
function matchFrom(parts: Part[], partCount: number, segments: Segment[], count: number): boolean {
  if (partCount <= 0) return partCount === 0 && count === 0;
  const { id, lane } = parts[partCount - 1];
  if (id === "**") {
    for (let left = count; left >= 0; left--) {
      if (matchFrom(parts, partCount - 1, segments, left)) return true;
    }
    return false;
  }
  const segment = segments[count - 1];
  if (!segment || !(typeof id === "string" ? id === segment.id : id.test(segment.id))) return false;
  if (lane !== undefined && segment.lane !== ANY_ITEM && lane !== segment.lane && lane !== segment.item) {
    return false;
  }
  return matchFrom(parts, partCount - 1, segments, count - 1);
}
