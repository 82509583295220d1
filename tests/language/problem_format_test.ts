import { deepEqual } from "node:assert/strict";
import { formatProblems } from "../../engine/workflow/problem_format.ts";

function excerpt(source, word) {
  const place = { line: 1, column: source.indexOf(word) + 1, length: word.length, source };
  return formatProblems([{ level: "error", code: "c", message: "M", file: "f", ...place }]).split("\n").slice(
    2,
  );
}

Deno.test("the caret stays under its word past tabs, wide letters and accents", () => {
  deepEqual(excerpt("\t日本 e\u0301 bad", "bad"), ["1 | \t日本 e\u0301 bad", "  | \t       ^^^"]);
});

Deno.test("a long line is shown only around the caret", () => {
  deepEqual(excerpt(`${"a".repeat(5000)}bad${"c".repeat(5000)}`, "bad"), [
    `1 | …${"a".repeat(100)}bad${"c".repeat(97)}…`,
    `  | ${" ".repeat(101)}^^^`,
  ]);
});

Deno.test("a file's control characters never reach the terminal", () => {
  deepEqual(excerpt("\x1b[2J bad", "bad"), ["1 |  [2J bad", "  |      ^^^"]);
});
