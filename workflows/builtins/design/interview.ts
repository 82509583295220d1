// Spares a round of questions unless the last one left something to ask. A writer who finds a gap can still ask.
import type { Builtin } from "../../../engine/pack.ts";
import { featureOf } from "../feature.ts";
import { readInterview, renderDecisions } from "./decision_log.ts";

export const interviewSettled: Builtin<
  { decisions: string; held_back?: boolean; require_direction?: boolean },
  { settled: boolean }
> = (args, context) => {
  if (context.run) renderDecisions(context, featureOf({}, context));
  const { rounds, decisions } = readInterview(context.files.read(args.decisions));
  const asked = [rounds.at(-1)?.question_ids].flat();
  const round = decisions.filter(({ id }) => asked.includes(id));
  const settled = !args.held_back && round.length > 0 &&
    round.every(({ source }) => source !== "user-raised") &&
    (!args.require_direction ||
      round.some(({ kind, source }) => kind === "direction" && source !== "deferred"));
  return { outputs: { settled } };
};
