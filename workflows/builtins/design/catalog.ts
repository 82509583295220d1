import { type Builtins, defineBuiltin } from "../../../engine/pack.ts";
import { needs, REPO, SLUG_ARGUMENT, takes } from "../arguments.ts";
import type { Basis } from "./documents.ts";

const DOCUMENT = needs("string", "The document, in its run's folder");
const CORRECTIONS = needs("list", "Each as {scope, repos, text}");
const APPLIED = takes("list", "The ids of the corrections that were folded in");
const REQUEST = takes("string", "What is wanted");
const SPEC = takes("string", "A PRD or spec in the project: a file, or a Spec Kit or Kiro folder");
const FROM: { type: "object"; required: true; description: string; shape?: Basis } = needs(
  "object",
  "What it was written from, as document_state gave it",
);

export const DESIGN_BUILTINS: Builtins = {
  open_feature: defineBuiltin({
    summary: "Store a feature's request, and import the design documents found with it",
    kind: "step",
    args: { slug: SLUG_ARGUMENT, request: REQUEST, more: takes("string", "Words to add"), spec: SPEC },
    outputs: { found: "boolean", has_prd: "boolean", repos: "list", imported: "list", unfit: "string" },
    load: async () => (await import("./intake.ts")).openFeature,
  }),
  find_run: defineBuiltin({
    summary: "Fail unless the project has a run of this name, started here or in another clone",
    kind: "check",
    args: { slug: needs("string", "The run") },
    outputs: {},
    load: async () => {
      const { featureOf } = await import("../feature.ts");
      return (args, context) => (featureOf(args, context), { outputs: {} });
    },
  }),
  size_feature: defineBuiltin({
    summary: "Record whether a feature is small, and so which documents and questions apply",
    kind: "step",
    args: {
      slug: SLUG_ARGUMENT,
      judged: takes(["small", "large"], "An agent's estimate"),
      chosen: takes(["small", "large"], "A person's choice, which wins"),
      repos: takes("list", "The repositories that it changes; a small feature changes one"),
    },
    outputs: { size: ["small", "large"] },
    load: async () => (await import("./outline.ts")).sizeFeature,
  }),
  design_outline: defineBuiltin({
    summary: "Say whether a feature has an HLD, and which documents have a gate of their own",
    kind: "step",
    args: {
      slug: SLUG_ARGUMENT,
      pass: takes("number", "After the first, the design is approved only as a whole"),
    },
    outputs: { large: "boolean", hld: "boolean", approve_prd: "boolean", approve_hld: "boolean" },
    load: async () => (await import("./outline.ts")).designOutline,
  }),
  plan_contract: defineBuiltin({
    summary: "Say whether a feature needs an API contract: it does once an LLD offers an HTTP operation",
    kind: "step",
    args: { slug: SLUG_ARGUMENT },
    outputs: { applies: "boolean" },
    load: async () => (await import("./outline.ts")).planContract,
  }),
  open_plan: defineBuiltin({
    summary: "Store a request, take any spec that came with it as plan.md, and say what that lacks",
    kind: "step",
    args: { slug: SLUG_ARGUMENT, request: REQUEST, spec: SPEC, repo: REPO },
    outputs: { ready: "boolean", gaps: "string", repo_path: "string" },
    load: async () => (await import("./plan.ts")).openPlan,
  }),
  read_plan: defineBuiltin({
    summary: "List the acceptance criteria of plan.md in criteria.md, and fail if there are none",
    kind: "step",
    args: { slug: SLUG_ARGUMENT },
    outputs: { criteria_count: "number" },
    load: async () => (await import("./plan.ts")).readPlan,
  }),
  record_decisions: defineBuiltin({
    summary: "Write decisions.md: what people answered and asked for, less the answers that they reversed",
    kind: "step",
    args: {
      slug: SLUG_ARGUMENT,
      superseded: takes("list", "The ids of answers that a later word has reversed"),
      document: takes("string", "The document that already follows it; any other is reopened"),
    },
    outputs: { superseded: "list" },
    load: async () => (await import("./decision_log.ts")).recordDecisions,
  }),
  describe_changes: defineBuiltin({
    summary: "Say how documents differ from what the last gate that showed them did",
    kind: "step",
    args: { paths: needs("list", "The documents"), name: needs("string", "Names the diff, under changes/") },
    outputs: { summary: "string", files: "list" },
    load: async () => (await import("./differences.ts")).describeChanges,
  }),
  document_state: defineBuiltin({
    summary: "Say whether a feature's document is finished, and if not what must change",
    kind: "step",
    args: { path: DOCUMENT },
    outputs: {
      state: ["missing", "outdated", "unreviewed", "current"],
      edited: "boolean",
      imported: "boolean",
      changes: "string",
      from: "object",
    },
    load: async () => (await import("./documents.ts")).documentState,
  }),
  interview_settled: defineBuiltin({
    summary: "Say whether an interview's last round left nothing to follow up",
    kind: "step",
    args: {
      decisions: needs("string", "The interview's decisions file"),
      held_back: takes("boolean", "Whether questions were kept for a later round"),
      require_direction: takes("boolean", "Whether the round must have confirmed a direction"),
    },
    outputs: { settled: "boolean" },
    load: async () => (await import("./interview.ts")).interviewSettled,
  }),
  validate_document: defineBuiltin({
    summary: "Check a feature's document with the validator that fits it",
    kind: "check",
    args: { path: DOCUMENT, untidy: takes("boolean", "Pass it if tidy_document will mend all its faults") },
    outputs: {},
    load: async () => (await import("./validity.ts")).validateDocument,
  }),
  tidy_document: defineBuiltin({
    summary: "Apply fix_prd, if the document is a PRD that the pack wrote and its criteria need it",
    kind: "step",
    args: { path: DOCUMENT },
    outputs: { changed: "boolean" },
    load: async () => (await import("./validity.ts")).tidyDocument,
  }),
  was_approved: defineBuiltin({
    summary: "Say whether the last gate that showed a file approved it, as it now stands",
    kind: "step",
    args: { path: needs("string", "The file") },
    outputs: { approved: "boolean" },
    load: async () => (await import("../decisions.ts")).wasApproved,
  }),
  typed_at_gate: defineBuiltin({
    summary: "Give all that a person has typed with one option of a gate in this run, oldest first",
    kind: "step",
    args: { at: takes("string", "The gate's path and the option, as GATE=option") },
    outputs: { text: "string" },
    load: async () => (await import("../decisions.ts")).typedAtGate,
  }),
  record_document: defineBuiltin({
    summary: "Record a valid document as finished; a PRD, HLD or LLD needs its approval in the ledger",
    kind: "step",
    args: {
      path: DOCUMENT,
      from: FROM,
      with_design: takes("boolean", "It may wait to be approved with the whole design"),
    },
    outputs: { current: "boolean" },
    load: async () => (await import("./documents.ts")).recordDocument,
  }),
  list_llds: defineBuiltin({
    summary: "List the repositories that could get a low-level design, and say whether to ask",
    kind: "step",
    args: { slug: SLUG_ARGUMENT },
    outputs: { ask: "boolean", repos: "string", suggested: "string" },
    load: async () => (await import("./llds.ts")).listLlds,
  }),
  select_llds: defineBuiltin({
    summary: "Store which repositories a feature changes, and list those whose design is due",
    kind: "step",
    args: {
      slug: SLUG_ARGUMENT,
      choice: takes(["suggested", "all", "pick"], "Without it, the last selection stands"),
      pick: takes("string", "The names that a person typed"),
    },
    outputs: { llds: "list", due: "list", alone: "boolean", interview: "boolean", hld: "string" },
    load: async () => (await import("./llds.ts")).selectLlds,
  }),
  effective_design: defineBuiltin({
    summary: "Write the design as it stands with its corrections, and say whether that is approved",
    kind: "step",
    args: { slug: SLUG_ARGUMENT },
    outputs: {
      complete: "boolean",
      approved: "boolean",
      repos: "string",
      checkouts: "list",
      files: "list",
      large: "boolean",
      contract: "string",
      contract_to_check: "string",
    },
    load: async () => (await import("./effective.ts")).effectiveDesign,
  }),
  validate_corrections: defineBuiltin({
    summary: "Check that each correction has text, a known scope and known repositories",
    kind: "check",
    args: {
      slug: SLUG_ARGUMENT,
      corrections: CORRECTIONS,
      required: takes("boolean", "Refuse an empty list"),
    },
    outputs: {},
    load: async () => (await import("./reopen.ts")).validateCorrections,
  }),
  reopen_design: defineBuiltin({
    summary: "Record corrections that send the documents they name back to be revised",
    kind: "step",
    args: { corrections: CORRECTIONS, guidance: takes("string", "What the person asked for") },
    outputs: { reopened: "list" },
    load: async () => (await import("./reopen.ts")).reopenDesign,
  }),
  plan_fold: defineBuiltin({
    summary: "Copy the design's documents, for corrections to be folded into",
    kind: "step",
    args: { slug: SLUG_ARGUMENT },
    outputs: { count: "number", folder: "string" },
    load: async () => (await import("./fold.ts")).planFold,
  }),
  validate_fold: defineBuiltin({
    summary: "Check that every correction is in the copies, and that they are still valid",
    kind: "check",
    args: { slug: SLUG_ARGUMENT, applied: APPLIED },
    outputs: {},
    load: async () => (await import("./fold.ts")).validateFold,
  }),
  seal_fold: defineBuiltin({
    summary: "Record the hashes of the final documents, if the fold is whole",
    kind: "step",
    args: { slug: SLUG_ARGUMENT, applied: APPLIED },
    outputs: { sha256: "string" },
    load: async () => (await import("./fold.ts")).sealFold,
  }),
  publish_design: defineBuiltin({
    summary: "Copy the sealed final documents into the project, overwriting nobody's work",
    kind: "step",
    args: {
      slug: SLUG_ARGUMENT,
      to: needs("string", "The folder"),
      sha256: needs("string", "The hash that seal_fold gave"),
    },
    outputs: { folder: "string", count: "number" },
    load: async () => (await import("./publish.ts")).publishDesign,
  }),
};
