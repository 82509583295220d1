/**
 * The question that holds a run when two clones have moved the same step.
 *
 * @module
 */
import type { GateAction } from "../actions.ts";
import type { Run } from "../run.ts";

export function divergenceGate({ state }: Run): GateAction | undefined {
  const diverged = state.local?.diverged;
  return diverged && {
    action: "ask_gate",
    step: diverged.step,
    token: `t0${diverged.head.slice(0, 3)}`,
    prompt: `Run "${state.slug}" went on in two clones, and both moved "${diverged.step}".\n` +
      `Ours: ${diverged.ours}\nTheirs: ${diverged.theirs}\n` +
      "Which should stand? What followed from the other is dropped; work beside it is kept.",
    options: [{ id: "ours", label: "Keep ours" }, { id: "theirs", label: "Take theirs" }],
    synthesized: "diverged",
    ...(diverged.direct && { confirm: "direct" }),
  };
}
