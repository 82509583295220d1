/**
 * What a pack is, and all of the engine that its code may use. The parsers are in `pack_parsers.ts`.
 *
 * @module
 */
import type { BuiltinPack } from "./run/builtins/builtin.ts";
import type { Files } from "./run/world.ts";
import type { Command } from "./runtime/command.ts";

/** Code that extends Maestro. A project is handed its packs, and the engine knows none. */
export interface Pack extends BuiltinPack {
  /** Rows for the command line's table. */
  verbs?: readonly Command[];
  /** What `maestro install` copies: text by path, under `workflows/`, `skills/` or `schemas/`. */
  files?(): Promise<Record<string, string>>;
  /** The values of the `stack:` tags on its skills, and how to tell which of them a project uses. */
  stacks?: { names: readonly string[]; detect(files: Files): Promise<string[]> };
}

export {
  type Builtin,
  type BuiltinContext,
  type BuiltinEntry,
  type BuiltinResult,
  type Builtins,
  defineBuiltin,
} from "./run/builtins/builtin.ts";
export { type Call, type Command, JSON_OUTPUT, SLUG } from "./runtime/command.ts";

export { splitFrontMatter } from "./base/front_matter.ts";
export { digest } from "./base/digest.ts";
export { describeError, MaestroError } from "./base/errors.ts";
export { isValues, type Json, own, tryParseJson, type Values } from "./base/json.ts";
export { keySlips } from "./base/key_slips.ts";
export { projectPath } from "./base/paths.ts";
export { didYouMean, nearest } from "./base/suggest.ts";
export { printable } from "./base/printable.ts";
export {
  blockQuote,
  counted,
  escapeRegExp,
  normalizeText,
  quoteAll,
  shellQuote,
  someOf,
  styledLike,
} from "./base/text.ts";

export type { OutputType } from "./workflow/plan.ts";
export type { DocumentPath } from "./workflow/problem.ts";
export { CONFIG_FILE, SKILL_FOLDERS } from "./workflow/sources.ts";
export { toText } from "./workflow/templates/template.ts";

export { summaryOf } from "./run/history/summary.ts";
export { differingPaths } from "./run/paths.ts";
export { inspectQueue } from "./run/questions/interview_queue.ts";
export { namesCredential } from "./run/credentials.ts";
export { mask, redactText } from "./run/redact.ts";
export { type GateDecision, runFolder, RUNS_FOLDER, type State, timestamp, type Via } from "./run/state.ts";
export { branchUseOf, ownBranch, type WorktreeRequest } from "./run/tasks/isolation.ts";
export { commandLine } from "./run/tasks/launch.ts";
export { describeNow } from "./run/todo.ts";
export { type Files, overrideFiles } from "./run/world.ts";

export { EXIT_SETUP_FAILED, failingOnAnyError } from "./workflow/templates/command_line.ts";
export { toolPath, WINDOWS } from "./host/environment.ts";
export { commitOf, git, gitPaths, isAncestor, tryGit } from "./host/git.ts";
export { sleep } from "./host/sleep.ts";
export { checkoutMode, type CheckoutSite } from "./host/checkouts/place.ts";
export { INCLUDE_FILE, includedFiles } from "./host/checkouts/included_files.ts";
export { moveWithSubmodules } from "./host/checkouts/move.ts";
export { repositoryAt } from "./host/checkouts/repository.ts";
export { STATUS, unsavedIn } from "./host/checkouts/unsaved.ts";
export { ensureWorktree, findWorktree, OWN_EMAIL, removeWorktree } from "./host/checkouts/worktree.ts";
