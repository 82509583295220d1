// GitHub, through gh.
import { MaestroError } from "../../../engine/pack.ts";
import type { Api } from "./api.ts";
import type { ForgeCheck, ForgeKind, Thread } from "./forge.ts";
import {
  commentOf,
  type HubComment,
  hubOperations,
  type HubPull,
  pullOf,
  remarksOf,
  statusOf,
} from "./hub_shapes.ts";
import { runProgram } from "./program.ts";

type LineComment = HubComment & {
  in_reply_to_id?: number;
  path: string;
  line?: number | null;
  original_line?: number;
};
type Status = { context: string; state: string; target_url: string | null; description: string | null };
type CheckRun = {
  id: number;
  name: string;
  conclusion: string | null;
  html_url: string | null;
  app: { slug?: string } | null;
  output: { summary: string | null; text: string | null };
};
type ThreadPage = {
  nodes: { isResolved: boolean; comments: { nodes: { fullDatabaseId: string }[] } }[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
};

const NO_FAULT = ["success", "neutral", "skipped"];

export const GITHUB: ForgeKind = {
  program: "gh",
  hosts: /github|\.ghe\.com$/,
  async client(root, host) {
    const env = { GH_HOST: host, GH_FORCE_TTY: "", CLICOLOR_FORCE: "", GH_DEBUG: "" };
    const user = await runProgram(root, ["gh", "config", "get", "user", "--host", host], { env });
    return user && {
      known: !user.code && user.stdout.trim() !== "",
      command: ["gh", "api"],
      env,
      body: (fields, file) => ["--input", file(JSON.stringify(fields))],
      login: `gh auth login --hostname ${host}`,
      pageSize: "per_page",
    };
  },
  byHand: (
    { title, head, target },
    file,
  ) => ["gh", "pr", "create", "--base", target, "--head", head, "--title", title, "--body-file", file],
  open(api, project) {
    const repo = `repos/${project}`;
    const shared = hubOperations(api, project);
    return {
      ...shared,
      async openPulls(head, from) {
        const source = encodeURIComponent(`${from.split("/")[0]}:${head}`);
        return (await api.all<HubPull>(`${repo}/pulls?state=open&head=${source}`)).map(pullOf);
      },
      async checks(_, commit) {
        const runs = await api.all<CheckRun>(`${repo}/commits/${commit}/check-runs`, "check_runs");
        const statuses = await api.all<Status>(`${repo}/commits/${commit}/status`, "statuses");
        return [
          ...runs.map(({ id, name, conclusion, html_url, app, output }): ForgeCheck => ({
            name,
            state: !conclusion ? "pending" : NO_FAULT.includes(conclusion) ? "passed" : "failed",
            url: html_url ?? "",
            summary: [conclusion, output.summary, output.text].filter(Boolean).join("\n"),
            ...(app?.slug === "github-actions" && { log: () => api.text(`${repo}/actions/jobs/${id}/logs`) }),
          })),
          ...statuses.map(({ context, state, target_url, description }) =>
            statusOf(context, state, target_url, description)
          ),
        ];
      },
      async threads({ number }) {
        const resolved = await resolvedThreads(api, project, number);
        const threads = new Map<string, Thread>();
        for (const comment of await api.all<LineComment>(`${repo}/pulls/${number}/comments`)) {
          const id = String(comment.in_reply_to_id ?? comment.id);
          const place = [comment.path, comment.line ?? comment.original_line].filter(Boolean).join(":");
          if (!threads.has(id)) {
            threads.set(id, { id, url: comment.html_url, place, threaded: true, comments: [] });
          }
          threads.get(id)?.comments.push(commentOf(comment));
        }
        const reviews = await api.all<HubComment & { state: string }>(`${repo}/pulls/${number}/reviews`);
        return [
          ...[...threads.values()].filter(({ id }) => !resolved.has(id)),
          ...remarksOf("review", reviews.filter(({ state }) => state !== "PENDING" && state !== "DISMISSED")),
          ...remarksOf("comment", await api.all(`${repo}/issues/${number}/comments`)),
        ];
      },
      reply: (number, thread, body) =>
        thread.threaded
          ? api.send("POST", `${repo}/pulls/${number}/comments/${thread.id}/replies`, { body })
          : shared.reply(number, thread, body),
    };
  },
};

/** The ids of their first comments. Only GraphQL tells what is resolved. */
async function resolvedThreads(api: Api, project: string, number: number): Promise<Set<string>> {
  const [owner, name] = project.split("/").map((part) => JSON.stringify(part));
  const resolved = new Set<string>();
  for (let cursor: string | null = null;;) {
    const query: string = `{ repository(owner: ${owner}, name: ${name}) { pullRequest(number: ${number}) {
      reviewThreads(first: 100, after: ${JSON.stringify(cursor)}) {
        nodes { isResolved comments(first: 1) { nodes { fullDatabaseId } } }
        pageInfo { hasNextPage endCursor }
      } } } }`;
    const { data, errors } = await api.send<
      {
        data?: { repository?: { pullRequest?: { reviewThreads: ThreadPage } } };
        errors?: { message: string }[];
      }
    >("POST", "graphql", { query });
    const page = data?.repository?.pullRequest?.reviewThreads;
    if (!page) throw new MaestroError("setup", `Cannot read the review's threads: ${errors?.[0]?.message}`);
    for (const { isResolved, comments } of page.nodes) {
      if (isResolved) resolved.add(String(comments.nodes[0]?.fullDatabaseId));
    }
    if (!page.pageInfo.hasNextPage) return resolved;
    cursor = page.pageInfo.endCursor;
  }
}
