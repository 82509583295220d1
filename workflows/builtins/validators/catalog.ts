import { type Builtins, defineBuiltin } from "../../../engine/pack.ts";
import { needs, takes } from "../arguments.ts";

const REPORT = takes("boolean", "Never fail: only give the outputs, to route on `valid`");
const SLUG = takes("string", "The feature slug that the file must name");

const VERDICT = {
  valid: "boolean",
  error_count: "number",
  warning_count: "number",
  issues_summary: "string",
} as const;

export const VALIDATOR_BUILTINS: Builtins = {
  validate_prd: defineBuiltin({
    summary: "Check a PRD's header, sections and acceptance criteria",
    kind: "check",
    args: {
      path: needs("string", "The PRD"),
      slug: SLUG,
      compatible: takes("boolean", "Accept a PRD or spec in any layout, if it has criteria to test"),
      report: REPORT,
    },
    outputs: { ...VERDICT, criteria_count: "number" },
    load: async () => (await import("./prd.ts")).validatePrd,
  }),
  fix_prd: defineBuiltin({
    summary: "Join a PRD's wrapped acceptance criteria and number them from AC-01",
    kind: "step",
    args: { path: needs("string", "The PRD, which is edited in place") },
    outputs: { changed: "boolean", fixes: "list" },
    load: async () => (await import("./prd_fix.ts")).fixPrd,
  }),
  validate_hld: defineBuiltin({
    summary: "Check a high-level design's header, sections and open questions",
    kind: "check",
    args: {
      path: needs("string", "The HLD"),
      slug: SLUG,
      open_questions: takes("string", "The open-questions file that must agree with it"),
      compatible: takes("boolean", "Accept a design in any layout"),
      report: REPORT,
    },
    outputs: VERDICT,
    load: async () => (await import("./hld.ts")).validateHld,
  }),
  validate_lld: defineBuiltin({
    summary: "Check that a repository's low-level design is complete enough to build from",
    kind: "check",
    args: {
      path: needs("string", "The LLD"),
      parent_slug: takes("string", "The feature slug that it must name"),
      repo: takes("string", "The repository that it must name"),
      compatible: takes("boolean", "Accept a design in any layout"),
      report: REPORT,
    },
    outputs: VERDICT,
    load: async () => (await import("./lld.ts")).validateLld,
  }),
  validate_questions: defineBuiltin({
    summary: "Check an interview queue, and say whether anything is left to ask",
    kind: "check",
    args: {
      path: needs("string", "The queue"),
      decisions: takes("string", "The interview's decisions file, which need not exist yet"),
      require_version: takes("number", "The only `schema_version` to accept"),
      require_direction: takes(
        "boolean",
        "Refuse an empty queue until a direction is confirmed in the latest deciding round",
      ),
      report: REPORT,
    },
    outputs: { ...VERDICT, state: ["ask", "clear"], question_count: "number" },
    load: async () => (await import("./questions.ts")).validateQuestions,
  }),
  validate_open_questions: defineBuiltin({
    summary: "Check a ledger of open questions",
    kind: "check",
    args: { path: needs("string", "The ledger"), slug: SLUG, report: REPORT },
    outputs: { ...VERDICT, question_count: "number", open_count: "number" },
    load: async () => (await import("./open_questions.ts")).validateOpenQuestions,
  }),
  validate_tasks: defineBuiltin({
    summary: "Check that a task plan is ordered and its slices write different files",
    kind: "check",
    args: { path: needs("string", "The task plan"), slug: SLUG, report: REPORT },
    outputs: { ...VERDICT, task_count: "number", slice_count: "number", needs_human_gate: "boolean" },
    load: async () => (await import("./tasks.ts")).validateTasks,
  }),
  validate_openapi: defineBuiltin({
    summary: "Check an OpenAPI 3 contract, with the files that it refers to",
    kind: "check",
    args: { path: needs("string", "The contract, in YAML or JSON"), report: REPORT },
    outputs: { ...VERDICT, operation_count: "number" },
    load: async () => (await import("./openapi.ts")).validateOpenapi,
  }),
  trace_criteria: defineBuiltin({
    summary: "Check that test cases cover every acceptance criterion of a PRD, and cite no other",
    kind: "check",
    args: { path: needs("string", "The test cases"), prd: needs("string", "The PRD"), report: REPORT },
    outputs: {
      ...VERDICT,
      criteria_count: "number",
      case_count: "number",
      uncovered: "list",
      unknown: "list",
    },
    load: async () => (await import("./trace.ts")).traceCriteria,
  }),
};
