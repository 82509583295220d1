// Approvals are read from the ledger, which only the engine writes.
import { type Builtin, type BuiltinContext, type GateDecision, own } from "../../engine/pack.ts";

/** The last decision that covered a file, provided that it was `option` and the file is as it was shown. */
export function decisionOn(
  { run, files }: BuiltinContext,
  path: string,
  option: string,
): GateDecision | undefined {
  const last = run?.state.gates.findLast(({ shown }) => own(shown, path) !== undefined);
  return last?.option === option && last.shown![path] === files.hash(path) ? last : undefined;
}

/** Whether there is such a decision, and it rests on more than the lead's word. */
export function decidedDirectly(context: BuiltinContext, path: string, option: string): boolean {
  const decision = decisionOn(context, path, option);
  return decision !== undefined && decision.via !== "lead";
}

export const wasApproved: Builtin<{ path: string }, { approved: boolean }> = ({ path }, context) => ({
  outputs: { approved: decisionOn(context, path, "approve") !== undefined },
});

export const typedAtGate: Builtin<{ at?: string }, { text: string }> = ({ at = "" }, { run }) => {
  // The workflow that names its gate may be part of another.
  const said =
    run?.state.gates.filter(({ step, option, input }) => input && `/${step}=${option}`.endsWith(`/${at}`)) ??
      [];
  return { outputs: { text: said.map(({ input }, index) => `${index + 1}. ${input}`).join("\n") } };
};
