import { isResult, type Reply } from "./reply.ts";
import type { Rule } from "./scenario.ts";
import type { Segment } from "./sites.ts";

interface Queue {
  rule: Rule;
  /** Indexes into the rule's replies. */
  results: number[];
  decisions: number[];
}

/**
 * Hands out a scenario's replies. Each step goes through a list on its own, results apart from decisions, and
 * when the list is spent the next rule that names the step takes over.
 */
export class ReplyBook {
  readonly #queues = new Map<string, Queue[]>();
  readonly #used = new Map<Rule, Set<number>>();

  constructor(readonly rules: Rule[]) {}

  /** @param fits Whether a reply that repeats applies here. One in a list is given regardless, and refused. */
  take(
    step: string,
    segments: Segment[],
    kind: "results" | "decisions",
    fits: (reply: Reply) => boolean,
  ): Reply | undefined {
    for (const { rule, [kind]: indexes } of this.#queuesOf(step, segments)) {
      const [index] = indexes;
      if (index === undefined || (rule.repeats && !fits(rule.replies[index]))) continue;
      if (!rule.repeats) indexes.shift();
      this.#used.set(rule, (this.#used.get(rule) ?? new Set<number>()).add(index));
      return rule.replies[index];
    }
  }

  /** How many of a rule's replies were given to some step. */
  usedOf(rule: Rule): number {
    return this.#used.get(rule)?.size ?? 0;
  }

  #queuesOf(step: string, segments: Segment[]): Queue[] {
    let queues = this.#queues.get(step);
    if (queues) return queues;
    queues = this.rules.filter(({ pattern }) => pattern.matches(segments)).map((rule) => {
      const indexes = [...rule.replies.keys()];
      return {
        rule,
        results: indexes.filter((index) => isResult(rule.replies[index])),
        decisions: indexes.filter((index) => rule.replies[index].option !== undefined),
      };
    });
    this.#queues.set(step, queues);
    return queues;
  }
}
