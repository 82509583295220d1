// Spares a round of questions when the last one can have raised nothing new.
import { type Builtin, isValues, tryParseJson, type Values } from "../../../engine/pack.ts";

export const interviewSettled: Builtin = (args, { files }) => {
  const stored = tryParseJson(files.read(String(args.decisions)) ?? "");
  const { rounds = [], decisions = [] } = (isValues(stored) ? stored : {}) as Record<string, Values[]>;
  const asked = (rounds.at(-1)?.question_ids ?? []) as string[];
  const round = decisions.filter(({ id }) => asked.includes(String(id)));
  const settled = !args.held_back && round.length > 0 &&
    round.every(({ source }) => source === "accepted-proposal") &&
    (!args.require_direction || round.some(({ kind }) => kind === "direction"));
  return { outputs: { settled } };
};
