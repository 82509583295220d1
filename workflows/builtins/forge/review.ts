// Takes up an open pull request, and answers its comments.
import { type BuiltinContext, type BuiltinResult, MaestroError } from "../../../engine/pack.ts";
import type { Work } from "../delivery/work.ts";
import { type Feature, featureOf } from "../feature.ts";
import { short } from "../workspace/history.ts";
import { repoNamed, reposOf } from "../workspace/repos.ts";
import { isProject, requireForge } from "./connect.ts";
import type { Thread } from "./forge.ts";
import { conversation, inert, quoted, UNTRUSTED_TEXT_NOTICE } from "./markdown.ts";
import { ownPull } from "./own_pull.ts";
import { publicText } from "./public_text.ts";
import { writeRecord } from "./record.ts";
import { parseReference, type RepoOnForge, reposMatching } from "./references.ts";
import { fetchBranch, type Remote, remoteAddress, remotesOf } from "./remotes.ts";

const THREADS = "review-threads.json";
const COMMENTS = "comments.md";
const REPLIES = "replies.md";
const REPLY_MARK = /<!-- maestro:reply (\S+) -->/;

/** A thread as it stood: a later comment there makes it a new one. */
type Asked = Thread & { key: string; replied?: true };

type Taken = { pull_request: string; repo: string; branch: string; commit: string; count: number };

export async function readPullRequest(
  args: { pull_request: string; repo?: string },
  context: BuiltinContext,
): Promise<BuiltinResult<Taken>> {
  const feature = featureOf({}, context);
  const { number, home } = await locate(args, context);
  const forge = await requireForge(context, home.address, `read pull request ${number}`);
  const pull = await forge.pull(number);
  if (!pull.open) throw new MaestroError("usage", `${pull.url} has been merged or closed`);
  const source = await remoteFor(context, home, pull.from);
  const commit = await fetchBranch(source, pull.head);
  if (!commit) throw new MaestroError("setup", `The branch ${pull.head} is gone from ${source.name}`);

  // A branch of the run's own, since the pull request's may be checked out, or hold work that is not pushed.
  const branch = `maestro/${feature.slug}/review`;
  const { url, head, target } = pull;
  writeRecord(feature, home.repo.name, {
    branch,
    remote: home.remote.name,
    push_remote: source.name,
    head,
    target,
    number,
    url,
    pushed: commit,
    adopted: true,
  });
  const threads = unanswered(await forge.threads(pull));
  feature.write(THREADS, { threads: threads.map((thread) => ({ ...thread, comments: [] })) });
  const page = [
    `# Pull request ${url}\n\n${UNTRUSTED_TEXT_NOTICE}\n\nIts title and description:\n\n${
      quoted(`${pull.title}\n\n${pull.body}`)
    }`,
    ...threads.map(({ place, comments }, index) =>
      `## ${index + 1}\n\n${place ? `At ${JSON.stringify(place)}. ` : ""}${conversation(comments)}`
    ),
  ];
  context.files.write(feature.path(COMMENTS), `${page.join("\n\n")}\n`);
  context.files.write(feature.path(REPLIES), threads.length ? "" : "There are no comments to answer.\n");
  return { outputs: { pull_request: url, repo: home.repo.name, branch, commit, count: threads.length } };
}

async function locate(
  args: { pull_request: string; repo?: string },
  context: BuiltinContext,
): Promise<{ number: number; home: RepoOnForge }> {
  const reference = parseReference(args.pull_request, "pull");
  if (!reference) {
    throw new MaestroError(
      "usage",
      `"${args.pull_request}" is not a pull request`,
      "Start over with its URL or number",
    );
  }
  const { number, address } = reference;
  const repos = address && !args.repo ? reposOf(context.files) : [repoNamed(context.files, args.repo)];
  const home = (await reposMatching(context, repos, reference)).find((home) =>
    !address || isProject(address.project, home.address.project)
  );
  if (home) return { number, home };
  throw new MaestroError(
    "setup",
    `No repository here has the remote of ${args.pull_request}`,
    "Run this in a clone of it, or set forge.remote",
  );
}

async function remoteFor(context: BuiltinContext, home: RepoOnForge, project: string): Promise<Remote> {
  for (const remote of [home.remote, ...await remotesOf(context.root, home.repo.path)]) {
    const address = await remoteAddress(context, remote);
    if (address?.host === home.address.host && isProject(address.project, project)) return remote;
  }
  throw new MaestroError(
    "setup",
    `The pull request comes from the fork "${project}", which is no remote here`,
    'If you trust its code enough to run it, add it with "git remote add", and retry',
  );
}

/** Those whose last comment has had no reply from Maestro, in the thread or beside it. */
function unanswered(threads: Thread[]): Asked[] {
  const answered = new Set(threads.flatMap(({ comments }) => comments.map(({ text }) => markIn(text))));
  return threads.flatMap((thread) => {
    const last = thread.comments.findLast(({ text }) => !markIn(text));
    const key = `${thread.id}/${last?.id}`;
    return last && !answered.has(key) ? { ...thread, key } : [];
  });
}

/** A person who quotes a reply has not written one. */
function markIn(text: string): string | undefined {
  return REPLY_MARK.exec(text.replace(/^>.*/gm, ""))?.[1];
}

function threadsOf(feature: Feature): Asked[] {
  return feature.read<{ threads: Asked[] }>(THREADS)?.threads ?? [];
}

/** The text under each heading `## NUMBER`. */
function repliesOf(feature: Feature): Map<number, string> {
  const [, ...parts] = (feature.files.read(feature.path(REPLIES)) ?? "").split(/^## +(\d+)\b.*$/m);
  return new Map(
    parts.flatMap((part, index) => index % 2 ? [] : [[Number(part), parts[index + 1].trim()] as const]),
  );
}

export function validateReplies(_: object, context: BuiltinContext): BuiltinResult<Record<never, never>> {
  const feature = featureOf({}, context);
  const replies = repliesOf(feature);
  const missing = threadsOf(feature).map((_, index) => index + 1).filter((number) => !replies.has(number));
  return {
    outputs: {},
    complaints: missing.map((number) => `${feature.path(REPLIES)} has no heading "## ${number}"`),
  };
}

export async function postReplies(
  { work, commit }: { work: Work; commit: string },
  context: BuiltinContext,
): Promise<BuiltinResult<{ posted: number }>> {
  const feature = featureOf({}, context);
  const path = feature.path(REPLIES);
  if (
    context.run?.state.gates.findLast(({ shown }) => shown?.[path])?.shown?.[path] !== feature.hash(REPLIES)
  ) {
    throw new MaestroError(
      "transition",
      `${path} is not as it was accepted, so no reply was posted`,
      "Put it back and retry",
    );
  }
  const { forge, number } = await ownPull(context, work);
  const posted = new Set(
    (await forge.threads(await forge.pull(number))).flatMap(({ comments }) =>
      comments.map(({ text }) => markIn(text))
    ),
  );
  const replies = repliesOf(feature);
  const threads = threadsOf(feature);
  let count = 0;
  for (const [index, thread] of threads.entries()) {
    const text = replies.get(index + 1);
    if (!text || thread.replied || posted.has(thread.key)) continue;
    const link = thread.threaded ? "" : `In reply to ${thread.url}\n\n`;
    const footer = `Written by an agent, as of ${short(commit)}.\n<!-- maestro:reply ${thread.key} -->`;
    await forge.reply(number, thread, `${link}${inert(publicText(context, text))}\n\n${footer}`);
    // Once a reviewer resolves the thread, the forge's list no longer shows the reply.
    thread.replied = true;
    feature.write(THREADS, { threads });
    count++;
  }
  return { outputs: { posted: count } };
}
