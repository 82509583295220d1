import type { BuiltinEntry } from "../../../engine/pack.ts";
import { needs, SLUG, takes } from "../arguments.ts";

const DOCUMENT = needs("string", "The document, in its run's folder");
const CORRECTIONS = needs("list", "Each as {scope, repos, text}");
const APPLIED = takes("list", "The ids of the corrections that were folded in");

export const DESIGN_BUILTINS: Record<string, BuiltinEntry> = {
  open_feature: {
    summary: "Store a feature's request, and import the design documents found with it",
    kind: "step",
    args: { slug: SLUG, request: takes("string", "What is wanted"), more: takes("string", "Words to add") },
    outputs: { found: "boolean", has_prd: "boolean", imported: "list", unfit: "string" },
    load: async () => (await import("./intake.ts")).openFeature,
  },
  document_state: {
    summary: "Say whether a feature's document is finished, and if not what must change",
    kind: "step",
    args: { path: DOCUMENT },
    outputs: {
      state: ["missing", "outdated", "unreviewed", "current"],
      edited: "boolean",
      changes: "string",
      from: "object",
    },
    load: async () => (await import("./documents.ts")).documentState,
  },
  interview_settled: {
    summary: "Say whether an interview's last round took every proposal, so that nothing needs following up",
    kind: "step",
    args: {
      decisions: needs("string", "The interview's decisions file"),
      held_back: takes("boolean", "Whether questions were kept for a later round"),
      require_direction: takes("boolean", "Whether the round must have confirmed a direction"),
    },
    outputs: { settled: "boolean" },
    load: async () => (await import("./interview.ts")).interviewSettled,
  },
  validate_document: {
    summary: "Check a feature's document with the validator that fits it",
    kind: "check",
    args: { path: DOCUMENT, untidy: takes("boolean", "Pass it if tidy_document will mend all its faults") },
    outputs: {},
    load: async () => (await import("./validity.ts")).validateDocument,
  },
  tidy_document: {
    summary: "Apply fix_prd, if the document is a PRD that the pack wrote and its criteria need it",
    kind: "step",
    args: { path: DOCUMENT },
    outputs: { changed: "boolean" },
    load: async () => (await import("./validity.ts")).tidyDocument,
  },
  was_approved: {
    summary: "Say whether the last gate that showed a file approved it, as it now stands",
    kind: "step",
    args: { path: needs("string", "The file") },
    outputs: { approved: "boolean" },
    load: async () => (await import("../decisions.ts")).wasApproved,
  },
  typed_at_gate: {
    summary: "Give all that a person has typed with one option of a gate in this run, oldest first",
    kind: "step",
    args: { at: takes("string", "The gate's path and the option, as GATE=option") },
    outputs: { text: "string" },
    load: async () => (await import("../decisions.ts")).typedAtGate,
  },
  record_document: {
    summary: "Record a valid document as finished; a PRD, HLD or LLD needs its approval in the ledger",
    kind: "step",
    args: { path: DOCUMENT, from: needs("object", "What it was written from, as document_state gave it") },
    outputs: { current: "boolean" },
    load: async () => (await import("./documents.ts")).recordDocument,
  },
  list_llds: {
    summary: "List the repositories that could get a low-level design, and say whether to ask",
    kind: "step",
    args: { slug: SLUG },
    outputs: { ask: "boolean", repos: "string", suggested: "string" },
    load: async () => (await import("./llds.ts")).listLlds,
  },
  select_llds: {
    summary: "Store which repositories a feature changes, and list those whose design is due",
    kind: "step",
    args: {
      slug: SLUG,
      choice: takes(["suggested", "all", "pick"], "Without it, the last selection stands"),
      pick: takes("string", "The names that a person typed"),
    },
    outputs: { llds: "list", due: "list", alone: "boolean" },
    load: async () => (await import("./llds.ts")).selectLlds,
  },
  effective_design: {
    summary: "Write the design as it stands with its corrections, and say whether that is approved",
    kind: "step",
    args: { slug: SLUG },
    outputs: { complete: "boolean", approved: "boolean", repos: "string", checkouts: "list", files: "list" },
    load: async () => (await import("./effective.ts")).effectiveDesign,
  },
  validate_corrections: {
    summary: "Check that each correction has text, a known scope and known repositories",
    kind: "check",
    args: { slug: SLUG, corrections: CORRECTIONS, required: takes("boolean", "Refuse an empty list") },
    outputs: {},
    load: async () => (await import("./reopen.ts")).validateCorrections,
  },
  reopen_design: {
    summary: "Record corrections that send the documents they name back to be revised",
    kind: "step",
    args: { corrections: CORRECTIONS, guidance: takes("string", "What the person asked for") },
    outputs: { reopened: "list" },
    load: async () => (await import("./reopen.ts")).reopenDesign,
  },
  plan_fold: {
    summary: "Copy the design's documents, for corrections to be folded into",
    kind: "step",
    args: { slug: SLUG },
    outputs: { count: "number", folder: "string" },
    load: async () => (await import("./fold.ts")).planFold,
  },
  validate_fold: {
    summary: "Check that every correction is in the copies, and that they are still valid",
    kind: "check",
    args: { slug: SLUG, applied: APPLIED },
    outputs: {},
    load: async () => (await import("./fold.ts")).validateFold,
  },
  seal_fold: {
    summary: "Record the hashes of the final documents, if the fold is whole",
    kind: "step",
    args: { slug: SLUG, applied: APPLIED },
    outputs: { sha256: "string" },
    load: async () => (await import("./fold.ts")).sealFold,
  },
  publish_design: {
    summary: "Copy the sealed final documents into the project, overwriting nobody's work",
    kind: "step",
    args: {
      slug: SLUG,
      to: needs("string", "The folder"),
      sha256: needs("string", "The hash that seal_fold gave"),
    },
    outputs: { folder: "string", count: "number" },
    load: async () => (await import("./publish.ts")).publishDesign,
  },
};
