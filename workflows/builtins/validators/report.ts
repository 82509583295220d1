import type { Builtin, Files } from "../../../engine/pack.ts";

const MAX_CHARACTERS = 2_000_000;
const SUMMARY_ISSUES = 8;
const UNFILLED = "{{fill ";

const UNREADABLE = {
  missing: "the file does not exist: write it, or correct the path",
  blank: "the file is empty: write its content",
  directory: "this is a folder: give the path of a file",
  outside: "the path leads out of the project: give one inside it",
  secret: "this file may hold secrets: give the path of another",
  special: "this is not a regular file: give the path of one",
};

interface Issue {
  level: "error" | "warning";
  path: string;
  line: number;
  message: string;
}

/** Collects what is wrong with one file. */
export class ValidationReport {
  constructor(readonly path: string, readonly files: Files, readonly issues: Issue[] = []) {}

  /** A report on another file, whose issues join this one's. */
  on(path: string): ValidationReport {
    return new ValidationReport(path, this.files, this.issues);
  }

  error(line: number, message: string): void {
    this.issues.push({ level: "error", path: this.path, line, message });
  }

  warn(line: number, message: string): void {
    this.issues.push({ level: "warning", path: this.path, line, message });
  }

  /** The file's text; or nothing, after reporting why. */
  read(): string | undefined {
    const kind = this.files.kind(this.path);
    if (kind !== "file") return void this.error(1, UNREADABLE[kind]);
    const text = this.files.read(this.path) ?? "";
    if (text.includes("\0")) return void this.error(1, "the file is not UTF-8 text: save it as UTF-8");
    if (text.length > MAX_CHARACTERS) {
      return void this.error(1, `the file has over ${MAX_CHARACTERS} characters: shorten or split it`);
    }
    text.split("\n").forEach((line, index) => {
      if (line.includes(UNFILLED)) {
        this.error(index + 1, `"${UNFILLED}…}}" is left from the skeleton: replace it`);
      }
    });
    return text;
  }

  /** The issues of one level as `path:line: message`, by file and line. */
  lines(level: Issue["level"]): string[] {
    const paths = [...new Set([this.path, ...this.issues.map((issue) => issue.path)])];
    const lines = this.issues
      .filter((issue) => issue.level === level)
      .sort((a, b) => paths.indexOf(a.path) - paths.indexOf(b.path) || a.line - b.line)
      .map(({ path, line, message }) =>
        `${path}:${line}: ${level === "warning" ? "warning: " : ""}${message}`
      );
    // A shared definition is met once for each use.
    return [...new Set(lines)];
  }
}

type Verdict = { valid: boolean; error_count: number; warning_count: number; issues_summary: string };

/** A built-in that checks the file at `path`, given its further arguments and outputs. */
export type Validator<Args = unknown, Outputs = unknown> = Builtin<
  Args & { path: string; report?: boolean },
  Verdict & Outputs
>;

/** Makes a built-in of `check`. `defaults` stand for its own outputs when the file cannot be understood. */
export function validator<Args, Outputs>(
  defaults: Outputs,
  check: (report: ValidationReport, args: Args) => Outputs | void | Promise<Outputs | void>,
): Validator<Args, Outputs> {
  return async (args, { files }) => {
    const report = new ValidationReport(args.path, files);
    const own = await check(report, args) ?? defaults;
    const errors = report.lines("error");
    const warnings = report.lines("warning");
    return {
      outputs: {
        valid: errors.length === 0,
        error_count: errors.length,
        warning_count: warnings.length,
        issues_summary: [...errors, ...warnings].slice(0, SUMMARY_ISSUES).join("\n"),
        ...own,
      },
      complaints: args.report ? [] : errors,
    };
  };
}
