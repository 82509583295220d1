// Many runners exit with 0 when they find no test, as after a rename, a deletion or a wrong pattern.
import type { BuiltinContext } from "../../../engine/pack.ts";
import { readLog } from "./log_excerpt.ts";

/** In the words of unittest, Node, Cargo, Go, Mocha, Jest, Vitest, RSpec, Minitest, PHPUnit and Maven. */
const NONE =
  /^(?:Ran 0 tests|[#ℹ] tests 0$|running 0 tests|\?\s.*\[no test files\]|ok\s.*\[no tests to run\]|\s*0 passing|No tests? (?:files )?(?:found|executed)|0 (?:examples|runs|tests),|.*\bNo tests to run\.)/m;

/** Any sign of a test that ran, from any runner: a command may start several. */
const SOME =
  /\b[1-9]\d* (?:tests?|passed|passing|pass|examples?|runs|specs?)\b|\b(?:tests|pass|Passed|Tests(?: run)?|Total):? +[1-9]|^\s*ok\s(?!.*\[no tests to run\])|^(?:PASS|BUILD SUCCESSFUL)\b|All tests passed|[✓✔]/m;

/** Whether a log says that no test ran. One that is not in this clone says nothing. */
export function ranNoTests({ files }: Pick<BuiltinContext, "files">, log: string): boolean {
  if (!log) return false;
  const text = readLog(files, log) ?? "";
  return NONE.test(text) && !SOME.test(text);
}
