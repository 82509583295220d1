// What may be said of a commit, given how its commands exited and what its review found.
import type { Builtin, BuiltinResult } from "../../../engine/pack.ts";
import { changedFiles, short, someOf, uncommitted } from "../workspace/history.ts";
import { requireTip, type Work } from "./branch.ts";

export type Verdict = "verified" | "unverified" | "failing" | "blocked";

export const judgeChange: Builtin = async (args, { root }) => {
  const { work, commit, test, contract, review, blocking } = args as Record<string, string> & { work: Work };
  const edited = await uncommitted(root, work.folder, ["--untracked-files=no"]);
  await requireTip(root, work, commit);
  const judged = (verdict: Verdict, evidence: string): BuiltinResult => ({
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

/** Exit codes that say the command never got as far as a test: timed out, not executable, not found. */
const NOT_A_TEST_FAILURE = [124, 126, 127];

export const judgeReproduction: Builtin = async (args, { root }) => {
  const { work, commit, before, after } = args as Record<string, string> & { work: Work };
  const judged = (proven: boolean, evidence: string): BuiltinResult => ({ outputs: { proven, evidence } });
  if (before === "skipped") return judged(false, "NOT PROVEN: there is no test command to show the bug with");
  if (before !== "done") {
    return judged(false, "NOT PROVEN: the tests already failed before the new one was added");
  }
  if (after !== "failed" || NOT_A_TEST_FAILURE.includes(Number(args.exit_code))) {
    return judged(false, "NOT PROVEN: the new test was never seen to fail");
  }
  const added = await changedFiles(root, work.folder, [work.base, commit], []) ?? [];
  const since = await changedFiles(root, work.folder, [commit, work.branch], []) ?? added;
  const edited = added.filter((path) => since.includes(path));
  const caveat = edited.length ? `; check that the later edits to ${someOf(edited)} did not weaken it` : "";
  return judged(true, `The tests passed before the new one and failed with it, at ${short(commit)}${caveat}`);
};
