/** Where something is in a file. Lines and columns count from 1. */
export interface Position {
  /** From 1. */
  line: number;
  /** From 1. */
  column: number;
  /** How many characters to underline. */
  length: number;
}

/** The keys and indexes that lead to a value in a parsed document. */
export type DocumentPath = readonly (string | number)[];

/** One finding of the linter. */
export interface Problem extends Position {
  /** An error keeps the workflow from running. */
  level: "error" | "warning";
  /** Names the kind of problem, such as `unknown-key`. */
  code: string;
  /** For a person. */
  message: string;
  /** A project-relative path. */
  file: string;
  /** The id of the innermost node around it. */
  node?: string;
  /** What was probably meant. */
  suggestion?: string;
  /** The text of the line. */
  source: string;
}

/** A problem before it is placed in the text. */
export interface Finding {
  level: Problem["level"];
  code: string;
  message: string;
  path: DocumentPath;
  /** Point at the key rather than its value. */
  atKey?: boolean;
  /** Narrow the position to this text, where the value holds it. */
  needle?: string;
  suggestion?: string;
}
