// Tests that the base has and a change takes away. A suite that passes without them says nothing of what they checked.
import { git } from "../../../engine/pack.ts";
import { type ChangedPath, DIFF, isTest, supportsTests } from "./test_files.ts";
import type { Work } from "./work.ts";

/** The first line of a test that runs, in JavaScript, Python, Go, Rust, the JVM, .NET, Ruby, PHP, Swift and Elixir. */
const DECLARATION =
  /^\s*(?:(?:Deno\.|t\.)?(?:it|test|specify|scenario)(?:\.(?:each|concurrent|serial))?\s*[("'`]|(?:\w+ )*(?:def|func|function|fun) (?:\(.*\) )?[Tt]est|#\[(?:\w+::)?test\b|@(?:Parameterized)?[Tt]est\b|\[(?:Fact|Theory|Test|TestMethod)\b)/;

/** What turns a test off, or all the others. */
const SKIP =
  /\b(?:describe|suite|it|test)\.(?:skip|only|todo)\b|\bx(?:describe|it)\b|@(?:pytest\.mark|unittest)\.(?:skip|xfail|expectedFailure)|\bpytest\.skip\(|\.[Ss]kip(?:f|Now|Test)?\(["'`)]|\b(?:skip|ignore): true|#\[ignore|@(?:Disabled|Ignore)\b|\bSkip ?= ?"|^\s*(?:skip|pending)(?:$| ["'])|markTestSkipped/;

/** Test code, as opposed to the data that it reads. */
const TEST_CODE =
  /^(?!.*(?:__snapshots__|testdata|fixtures?)\/).*\.(?:sh|bats|[cm]?[jt]sx?|py|go|rs|java|kt|scala|cs|rb|php|dart|exs|swift|c|cc|cpp)$/;

interface FileDiff {
  /** As the base has it. */
  path: string;
  isRemoved: boolean;
  hunks: { removed: string[]; added: string[] }[];
}

/** The files in which tests were deleted, commented out or skipped. A test that was renamed or moved is kept. */
export async function filesLosingTests(
  root: string,
  work: Work,
  commit: string,
  changes: ChangedPath[],
): Promise<string[]> {
  // Rust keeps its tests beside its code.
  const mayHoldTests = (path: string): boolean => isTest(path) || path.endsWith(".rs");
  if (!changes.some(({ path, status }) => status !== "added" && mayHoldTests(path))) return [];
  const files = await diffOf(root, work, commit);
  const addedLines = new Set(
    files.flatMap(({ hunks }) => hunks.flatMap(({ added }) => added.map((line) => line.trim()))),
  );
  const onlyCutsTests = changes.every(({ path, added }) => !added && (isTest(path) || supportsTests(path)));

  return files.filter(({ path, isRemoved, hunks }) => {
    if (!mayHoldTests(path)) return false;
    const lines = hunks.flatMap(({ removed }) => removed);
    if (onlyCutsTests && isTest(path)) return lines.length > 0;
    // With no declaration that is known here, the file itself is the test.
    if (isRemoved && !declarationsIn(lines).length) return isTest(path) && TEST_CODE.test(path);
    return hunks.some(({ removed, added }) => {
      const gone = declarationsIn(removed).filter((line) => !addedLines.has(line.trim()));
      const isNewTest = declarationsIn(added).length > declarationsIn(removed).length;
      const skips = (side: string[]): number => side.filter((line) => SKIP.test(line)).length;
      return gone.length > declarationsIn(added).length || (!isNewTest && skips(added) > skips(removed));
    });
  }).map(({ path }) => path);
}

/** An attribute such as `#[test]` is the same for every test, so the line after it is part of its name. */
function declarationsIn(lines: string[]): string[] {
  return lines.flatMap((line, index) =>
    !DECLARATION.test(line) ? [] : /^\s*(?:#\[|@|\[)\S*\s*$/.test(line) ? lines[index + 1] ?? line : line
  );
}

async function diffOf(root: string, { repo_path, base }: Work, commit: string): Promise<FileDiff[]> {
  const options = ["--find-renames", "--unified=0", "--no-color", "--no-prefix", "--inter-hunk-context=0"];
  const patch = await git(root, repo_path, [...DIFF, ...options, base, commit, "--"]);
  return patch.split(/^diff --git /m).map((section) => {
    const [header, ...hunks] = section.split(/^@@ .*\n/m);
    const side = (hunk: string, sign: string): string[] =>
      hunk.split("\n").filter((line) => line.startsWith(sign)).map((line) => line.slice(1, 500));
    return {
      path: /^--- "?(.*?)"?\t?$/m.exec(header)?.[1] ?? "",
      isRemoved: /^deleted file/m.test(header),
      hunks: hunks.map((hunk) => ({ removed: side(hunk, "-"), added: side(hunk, "+") })),
    };
  });
}
