// The verdict of a plan that version 0.1 froze, which tests in the worker's checkout. Newer ones use judge.ts.
import { type Builtin, type BuiltinResult, someOf } from "../../../engine/pack.ts";
import { uncommitted } from "../workspace/history.ts";
import type { Verdict } from "./evidence.ts";
import { requireTip, type Work } from "./work.ts";

type Judged = { verdict: Verdict; evidence: string; commit: string };

export const judgeChange: Builtin<
  {
    work: Work;
    commit: string;
    committed?: string;
    test?: string;
    contract?: string;
    review?: string;
    blocking?: boolean;
  },
  Judged
> = async (args, context) => {
  const { work, commit, test, contract, review, blocking } = args;
  const edited = await uncommitted(context.root, work.folder, ["--untracked-files=no"]);
  await requireTip(context, work, commit);
  const judged = (verdict: Verdict, evidence: string): BuiltinResult<Judged> => ({
    outputs: { verdict, evidence, commit },
  });
  if (test === "failed") return judged("failing", "FAILING: the test command exits with an error");
  if (contract === "failed") return judged("failing", "FAILING: the contract command exits with an error");
  if (review !== "done") return judged("blocked", "BLOCKED: it has not been reviewed");
  if (blocking) return judged("blocked", "BLOCKED: the review has findings that were not fixed");
  if (test !== "done") {
    return judged("unverified", "UNVERIFIED: there is no test command; the review found no blocker");
  }
  if (args.committed !== "done") return judged("unverified", "UNVERIFIED: the tests ran on uncommitted work");
  if (edited.length) {
    return judged(
      "unverified",
      `UNVERIFIED: the tests passed, but ${someOf(edited)} changed during the checks`,
    );
  }
  const contracts = contract === "done" ? "the contract check passed" : "there is no contract command";
  return judged("verified", `Verified: the tests passed, ${contracts}, and the review found no blocker`);
};
