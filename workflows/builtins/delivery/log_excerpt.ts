// The few lines of a test log that say why it failed.
import { join } from "pathe";
import { type BuiltinContext, type BuiltinResult, printable } from "../../../engine/pack.ts";

/** A line that probably says what went wrong. */
const COMPLAINT =
  /\b(?:not ok|FAIL(?:ED|URES?)?|ERR(?:OR)?|\w*Error|error|Exception|panic(?:ked)?|Traceback|not found|No such file)\b|[✖✗●×]/;
const PASSED = /^\s*(?:ok\b|PASS\b|--- PASS|# Subtest)|(?:^|:)\s*[✓✔]|\.\.\. ok$| PASSED\b/;
/** As Node, the JVM, .NET, Rust, Ruby and PHP print them. */
const STACK_FRAME =
  /^\s+(?:at\s|from\s+\S+:\d|\d+: \S)|^\s*(?:# )?\S+:\d+:in [`'][^`']*'\s*$|^#\d+ \S+\(\d+\)/;
/** The clean checkout is gone by now, so paths in it are cut down to what holds in any checkout. */
const GONE_CHECKOUT = /(?<![^\s"'(`])[^\s"'(`]*\.once-[0-9a-f]{8}\//g;
const MAX_LINE = 200;

/** A log without its colours; `undefined` if it is too large. */
export function readLog(files: BuiltinContext["files"], log: string): string | undefined {
  try {
    return printable(files.read(log, true) ?? "");
  } catch {
    return undefined;
  }
}

/** The part of a log that shows the failure: from the first complaint, and its end. */
export function failureExcerpt({ files }: Pick<BuiltinContext, "files">, log: string, size: number): string {
  const text = readLog(files, log);
  if (text === undefined) return "(The log is too large to quote.)";
  const all = text.replace(GONE_CHECKOUT, "").split("\n").filter((line) => line.trim() && !PASSED.test(line));
  // A long stack would push out the line that says what went wrong.
  const isFrame = all.map((line) => STACK_FRAME.test(line.slice(0, MAX_LINE)));
  const lines = all.length <= size ? all : all.filter((_, index) => !(isFrame[index] && isFrame[index - 1]));
  const tail = Math.max(0, lines.length - Math.ceil(size / 3));
  const first = lines.findIndex((line) => COMPLAINT.test(line.slice(0, MAX_LINE)));
  const start = Math.max(0, first < 0 ? lines.length - size : Math.min(first, lines.length - size));
  const end = Math.min(tail, start + size - Math.ceil(size / 3));
  return [...lines.slice(start, end), ...end < tail ? ["…"] : [], ...lines.slice(tail)]
    .map((line) => line.slice(0, MAX_LINE)).join("\n");
}

const LINES_FOR_A_FIXER = 60;

export function describeFailure(
  { log = "" }: { log?: string },
  context: BuiltinContext,
): BuiltinResult<{ excerpt: string }> {
  return {
    outputs: {
      excerpt: log &&
        `${failureExcerpt(context, log, LINES_FOR_A_FIXER)}\n(All of it is in ${join(context.root, log)})`,
    },
  };
}
