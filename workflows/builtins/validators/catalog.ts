import type { BuiltinEntry } from "../../../engine/pack.ts";

type Args = BuiltinEntry["args"];

/** The arguments of every validator, after the file that it reads. */
function args(file: string, extra: Args = {}): Args {
  return {
    path: { type: "string", required: true, description: file },
    ...extra,
    report: { type: "boolean", description: "Never fail: only give the outputs, to route on `valid`" },
  };
}

const VERDICT = {
  valid: "boolean",
  error_count: "number",
  warning_count: "number",
  issues_summary: "string",
} as const;

const SLUG: Args = { slug: { type: "string", description: "The feature slug that the file must name" } };

export const VALIDATOR_BUILTINS: Record<string, BuiltinEntry> = {
  validate_prd: {
    summary: "Check a PRD's header, sections and acceptance criteria",
    kind: "check",
    args: args("The PRD", {
      ...SLUG,
      compatible: {
        type: "boolean",
        description: "Accept a PRD written elsewhere: any header and codes, and common section names",
      },
    }),
    outputs: { ...VERDICT, criteria_count: "number" },
    load: async () => (await import("./prd.ts")).validatePrd,
  },
  fix_prd: {
    summary: "Join a PRD's wrapped acceptance criteria and number them from AC-01",
    kind: "step",
    args: { path: { type: "string", required: true, description: "The PRD, which is edited in place" } },
    outputs: { changed: "boolean", fixes: "list" },
    load: async () => (await import("./prd_fix.ts")).fixPrd,
  },
  validate_hld: {
    summary: "Check a high-level design's header, sections and open questions",
    kind: "check",
    args: args("The HLD", {
      ...SLUG,
      open_questions: { type: "string", description: "The open-questions file that must agree with it" },
    }),
    outputs: VERDICT,
    load: async () => (await import("./hld.ts")).validateHld,
  },
  validate_lld: {
    summary: "Check that a repository's low-level design is complete enough to build from",
    kind: "check",
    args: args("The LLD", {
      parent_slug: { type: "string", description: "The feature slug that it must name" },
      repo: { type: "string", description: "The repository that it must name" },
    }),
    outputs: VERDICT,
    load: async () => (await import("./lld.ts")).validateLld,
  },
  validate_questions: {
    summary: "Check an interview queue, and say whether anything is left to ask",
    kind: "check",
    args: args("The queue", {
      decisions: { type: "string", description: "The interview's decisions file, which need not exist yet" },
      require_version: { type: "number", description: "The only `schema_version` to accept" },
      require_direction: {
        type: "boolean",
        description: "Refuse an empty queue until a direction is confirmed in the latest deciding round",
      },
    }),
    outputs: { ...VERDICT, state: ["ask", "clear"], question_count: "number" },
    load: async () => (await import("./questions.ts")).validateQuestions,
  },
  validate_open_questions: {
    summary: "Check a ledger of open questions",
    kind: "check",
    args: args("The ledger", SLUG),
    outputs: { ...VERDICT, question_count: "number", open_count: "number" },
    load: async () => (await import("./open_questions.ts")).validateOpenQuestions,
  },
  validate_tasks: {
    summary: "Check that a task plan is ordered and its slices write different files",
    kind: "check",
    args: args("The task plan", SLUG),
    outputs: { ...VERDICT, task_count: "number", slice_count: "number", needs_human_gate: "boolean" },
    load: async () => (await import("./tasks.ts")).validateTasks,
  },
  validate_openapi: {
    summary: "Check an OpenAPI 3 contract's structure, references, path parameters and operation ids",
    kind: "check",
    args: args("The contract, in YAML or JSON"),
    outputs: { ...VERDICT, operation_count: "number" },
    load: async () => (await import("./openapi.ts")).validateOpenapi,
  },
  trace_criteria: {
    summary: "Check that test cases cover every acceptance criterion of a PRD, and cite no other",
    kind: "check",
    args: args("The test cases", { prd: { type: "string", required: true, description: "The PRD" } }),
    outputs: {
      ...VERDICT,
      criteria_count: "number",
      case_count: "number",
      uncovered: "list",
      unknown: "list",
    },
    load: async () => (await import("./trace.ts")).traceCriteria,
  },
};
