import { CORRECTION_SCOPES } from "../design/scopes.ts";
import { type Command, JSON_OUTPUT, SLUG } from "../../../engine/pack.ts";

export const SDLC_VERBS: Command[] = [
  {
    name: "correction-record",
    group: "Report",
    summary: "Amend a feature's design without rewriting its documents",
    details:
      "The correction overrides the documents until the archive folds it in. The design goes back to " +
      "its approval gate before anything more is released.",
    flags: {
      slug: SLUG,
      "parent-slug": {
        type: "string",
        value: "SLUG",
        help: "Refuse unless --slug is, or is a child of, this run",
      },
      scope: {
        type: "string",
        value: "SCOPE",
        required: true,
        choices: CORRECTION_SCOPES,
        help: "What it corrects",
      },
      repo: { type: "string", value: "REPO", multiple: true, help: "With --scope repository: whose design" },
      text: { type: "text", value: "TEXT", required: true, help: "What must be true instead" },
    },
    example:
      "maestro correction-record --slug search --scope repository --repo api --text 'Keep 50 searches'",
    load: async () => (await import("./correction_record.ts")).correctionRecord,
  },
  {
    name: "workstreams",
    group: "Inspect",
    summary: "Show how far each repository of a feature has got",
    details: "A terminal gets a line for each; anything else gets JSON.",
    flags: { slug: SLUG, json: JSON_OUTPUT },
    example: "maestro workstreams --slug search",
    safe: true,
    load: async () => (await import("./workstreams.ts")).workstreams,
  },
];
