// Whether a bug's test was seen to fail before the fix.
import { type BuiltinContext, type BuiltinResult, someOf } from "../../../engine/pack.ts";
import { changedFiles, short } from "../workspace/history.ts";
import { NOT_A_TEST_FAILURE } from "./checks.ts";
import type { Work } from "./work.ts";

type Judged = BuiltinResult<{ proven: boolean; evidence: string }>;

export async function judgeReproduction(
  { work, commit, before, after, exit_code = 0 }: {
    work: Work;
    commit: string;
    before: string;
    after: string;
    exit_code?: number;
  },
  { root }: BuiltinContext,
): Promise<Judged> {
  const judged = (proven: boolean, evidence: string): Judged => ({ outputs: { proven, evidence } });
  if (after === "skipped") return judged(false, "NOT PROVEN: there is no test command to show the bug with");
  if (before === "unknown") {
    return judged(false, "NOT PROVEN: the tests were not run before the new one was added");
  }
  if (before !== "green" && before !== "done") {
    return judged(false, "NOT PROVEN: the tests already failed before the new one was added");
  }
  if (after !== "failed" || NOT_A_TEST_FAILURE.includes(exit_code)) {
    return judged(false, "NOT PROVEN: the new test was never seen to fail");
  }
  const added = await changedFiles(root, work.repo_path, [work.base, commit], []) ?? [];
  const since = await changedFiles(root, work.repo_path, [commit, work.branch], []) ?? added;
  const edited = added.filter((path) => since.includes(path));
  const caveat = edited.length ? `; check that the later edits to ${someOf(edited)} did not weaken it` : "";
  return judged(true, `The tests passed before the new one and failed with it, at ${short(commit)}${caveat}`);
}
