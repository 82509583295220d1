// What the pack needs of a forge. Each kind is one table of these operations.
import type { Api, Client } from "./api.ts";

export type ForgeComment = { id: string; author: string; text: string };

type Issue = { title: string; url: string; comments: ForgeComment[] };

export type Pull = {
  number: number;
  url: string;
  title: string;
  body: string;
  open: boolean;
  /** The branch that it would merge, the project that holds that, and the branch that it would go into. */
  head: string;
  from: string;
  target: string;
};

type PullDraft = Pick<Pull, "title" | "body" | "head" | "from" | "target">;

/** A conversation on a line, or one comment on the whole, that nobody has resolved. */
export type Thread = {
  id: string;
  url: string;
  /** Such as `src/app.ts:12`. */
  place?: string;
  /** Whether a reply can go into it. Otherwise a new comment links to it. */
  threaded: boolean;
  comments: ForgeComment[];
};

export type ForgeCheck = {
  name: string;
  state: "pending" | "passed" | "failed";
  url: string;
  /** What the check says of itself. */
  summary: string;
  log?: () => Promise<string>;
};

/** One project on a forge. There is no operation that merges. */
export interface Forge {
  issue(number: number): Promise<Issue>;
  pull(number: number): Promise<Pull>;
  /** The open ones, which include any from this branch. */
  openPulls(head: string, from: string): Promise<Pull[]>;
  create(draft: PullDraft): Promise<Pull>;
  describe(number: number, body: string): Promise<unknown>;
  checks(number: number, commit: string): Promise<ForgeCheck[]>;
  threads(pull: Pull): Promise<Thread[]>;
  reply(number: number, thread: Thread, body: string): Promise<unknown>;
}

export interface ForgeKind {
  program: string;
  /** Hosts that are of this kind by their name alone. */
  hosts: RegExp;
  /** How to reach a host, and whether the program has a login there. Nothing if it is not installed. */
  client(root: string, host: string): Promise<Client & { known: boolean } | undefined>;
  open(api: Api, project: string): Forge;
  /** The command with which a person opens a pull request by hand. */
  byHand(draft: PullDraft, bodyFile: string): string[];
}
