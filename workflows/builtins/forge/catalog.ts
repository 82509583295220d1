import { type BuiltinEntry, defineBuiltin } from "../../../engine/pack.ts";
import { needs, REPO, takes } from "../arguments.ts";
import { ANY_WORK, WORK } from "../delivery/work_argument.ts";
import type { Released } from "./living_docs.ts";

const START_REQUEST = {
  request: takes("string", "Words, or an issue's URL or number"),
  ticket: takes("string", "An issue's URL or number, or a name in another tracker"),
  base: takes("string", "The branch to start from; else conventions.base, else HEAD"),
  branch: takes("string", "The branch to make; else conventions.branch names it"),
  kind: needs("string", "What {kind} stands for in conventions.branch"),
  repo: takes("string", "The repository; all of them by default"),
};

const PUSHED = needs("string", "The commit that was pushed");
const RELEASED: { type: "list"; required: true; description: string; shape?: Released[] } = needs(
  "list",
  "The repositories, as confirm_release gave them",
);

export const FORGE_BUILTINS: Record<string, BuiltinEntry> = {
  plan_start: defineBuiltin({
    summary: "Note a run's ticket, base and branch, and say whether anything must be fetched",
    kind: "step",
    needsHost: true,
    args: START_REQUEST,
    outputs: { fetch: "boolean", branch: "string" },
    load: async () => (await import("./start.ts")).planStart,
  }),
  fetch_start: defineBuiltin({
    summary: "Fetch a run's base, and read its issue from the forge",
    kind: "served",
    needsHost: true,
    args: START_REQUEST,
    outputs: {},
    load: async () => (await import("./start.ts")).fetchStart,
  }),
  issue_title: defineBuiltin({
    summary: "Read an issue's title from the forge, by which a lead chooses a workflow",
    kind: "served",
    needsHost: true,
    args: { issue: needs("string", "Its URL or number"), repo: START_REQUEST.repo },
    outputs: { title: "string" },
    load: async () => (await import("./start.ts")).issueTitle,
  }),
  describe_start: defineBuiltin({
    summary: "Give a run's ticket and base, and a line that points agents to its issue",
    kind: "step",
    needsHost: true,
    args: {},
    outputs: { issue: "string", ticket: "string", base: "string" },
    load: async () => (await import("./start.ts")).describeStart,
  }),
  catch_up: defineBuiltin({
    summary: "Fetch a branch and its base, and merge in what they have gained",
    kind: "served",
    needsHost: true,
    args: { work: WORK, commit: needs("string", "The commit to compare the result with") },
    outputs: {
      work: "object",
      commit: "string",
      pushed: "boolean",
      changed: "boolean",
      merge: "string",
      conflicts: "string",
    },
    load: async () => (await import("./catch_up.ts")).catchUpBranch,
  }),
  place_living_docs: defineBuiltin({
    summary: "Say where a released feature's living docs are to be updated: on its branch, if they can be",
    kind: "step",
    needsHost: true,
    args: { repos: RELEASED },
    outputs: { folder: "string", work: "any", note: "string" },
    load: async () => (await import("./living_docs.ts")).placeLivingDocs,
  }),
  commit_living_docs: defineBuiltin({
    summary: "Commit the living docs that were updated on a released branch, and give the commits to push",
    kind: "served",
    needsHost: true,
    args: { repos: RELEASED, work: ANY_WORK },
    outputs: { repos: "list" },
    load: async () => (await import("./living_docs.ts")).commitLivingDocs,
  }),
  push_branch: defineBuiltin({
    summary: "Push a checked commit with the feature's documents, and open or update its pull request",
    kind: "served",
    needsHost: true,
    args: {
      work: WORK,
      accepted: needs("string", "The commit that a person decided on"),
      verified: takes("string", "A later one that has been checked"),
      summary: takes("string", "What the change does"),
      proof: takes("string", "What is established besides the evidence of verify-change"),
    },
    outputs: { pull_request: "string", commit: "string", note: "string" },
    load: async () => (await import("./push.ts")).pushBranch,
  }),
  wait_for_checks: defineBuiltin({
    summary: "Wait a few minutes for a pull request's CI, and fetch the logs of what failed",
    kind: "served",
    needsHost: true,
    args: { work: WORK, commit: PUSHED },
    outputs: { state: ["passed", "failed", "pending", "none"], summary: "string", failures: "string" },
    load: async () => (await import("./ci.ts")).waitForChecks,
  }),
  read_pull_request: defineBuiltin({
    summary: "Fetch an open pull request's branch, and write down the comments that wait for an answer",
    kind: "served",
    needsHost: true,
    args: { pull_request: needs("string", "Its URL or number"), repo: REPO },
    outputs: { pull_request: "string", repo: "string", branch: "string", commit: "string", count: "number" },
    load: async () => (await import("./review.ts")).readPullRequest,
  }),
  validate_replies: defineBuiltin({
    summary: "Check that replies.md has a heading for each comment",
    kind: "check",
    needsHost: true,
    args: {},
    outputs: {},
    load: async () => (await import("./review.ts")).validateReplies,
  }),
  post_replies: defineBuiltin({
    summary: "Post the replies that a person accepted, each once",
    kind: "served",
    needsHost: true,
    args: { work: WORK, commit: PUSHED },
    outputs: { posted: "number" },
    load: async () => (await import("./review.ts")).postReplies,
  }),
};
