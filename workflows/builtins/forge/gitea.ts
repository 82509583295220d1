// Gitea and Forgejo, through tea.
import { isValues, toText, tryParseJson } from "../../../engine/pack.ts";
import type { Api } from "./api.ts";
import type { ForgeKind, Thread } from "./forge.ts";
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
import { parseAddress, sameHost } from "./remotes.ts";

type Review = HubComment & { state: string; dismissed: boolean; comments_count: number };
type LineComment = HubComment & {
  path: string;
  position: number;
  original_position: number;
  resolver: object | null;
};
type Status = { context: string; status: string; target_url: string; description: string };

export const GITEA: ForgeKind = {
  program: "tea",
  hosts: /gitea|forgejo|^codeberg\.org$/,
  async client(root, host) {
    const listed = await runProgram(root, ["tea", "login", "list", "--output", "json"]);
    if (!listed) return undefined;
    const logins = [tryParseJson(listed.stdout) ?? []].flat().filter(isValues).map((
      { name, url, ssh_host },
    ) => (
      { name: toText(name), hosts: [parseAddress(`${toText(url)}/.`)?.host ?? "", toText(ssh_host)] }
    ));
    const login = logins.find(({ hosts }) => hosts[0] === host) ??
      logins.find(({ hosts }) => !host.includes(":") && hosts.some((known) => sameHost(known, host)));
    return {
      known: login !== undefined,
      // Told no login, tea would ask whichever server it knows first.
      command: ["tea", "api", "--login", login?.name ?? host],
      // A value in a flag is cut at its first comma.
      body: (fields, file) =>
        Object.entries(fields).flatMap(([key, value]) => ["--Field", `${key}=@${file(String(value))}`]),
      login: "tea login add",
      pageSize: "limit",
    };
  },
  byHand: (
    { title, head, target },
  ) => ["tea", "pulls", "create", "--base", target, "--head", head, "--title", title],
  open(api, project) {
    const repo = `repos/${project}`;
    return {
      ...hubOperations(api, project),
      openPulls: async () => (await api.all<HubPull>(`${repo}/pulls?state=open`)).map(pullOf),
      async checks(_, commit) {
        const statuses = await api.all<Status>(`${repo}/commits/${commit}/status`, "statuses");
        return statuses.map(({ context, status, target_url, description }) => ({
          ...statusOf(context, status, target_url, description),
          ...(/\/actions\/runs\/\d+/.test(target_url) && { log: () => logOf(api, repo, commit, target_url) }),
        }));
      },
      async threads({ number }) {
        const reviews = (await api.all<Review>(`${repo}/pulls/${number}/reviews`)).filter(({ state }) =>
          state !== "PENDING"
        );
        const comments: LineComment[] = [];
        for (const { id } of reviews.filter(({ comments_count }) => comments_count)) {
          comments.push(...await api.get<LineComment[]>(`${repo}/pulls/${number}/reviews/${id}/comments`));
        }
        // The comments on one line are a conversation, which is resolved through its first.
        const threads = new Map<string, Thread & { resolved: boolean }>();
        for (const comment of comments.sort((a, b) => a.id - b.id)) {
          const { id, html_url, path, position, original_position, resolver } = comment;
          const key = JSON.stringify([path, position, original_position]);
          const place = `${path}:${position || original_position}`;
          const thread = threads.get(key) ??
            {
              id: String(id),
              url: html_url,
              place,
              threaded: false,
              comments: [],
              resolved: Boolean(resolver),
            };
          thread.comments.push(commentOf(comment));
          threads.set(key, thread);
        }
        return [
          ...[...threads.values()].filter(({ resolved }) => !resolved),
          ...remarksOf("review", reviews.filter(({ dismissed }) => !dismissed)),
          ...remarksOf("comment", await api.all(`${repo}/issues/${number}/comments`)),
        ];
      },
    };
  },
};

/** A status links to its job's page, whose numbers are not the API's ids. */
async function logOf(api: Api, repo: string, commit: string, page: string): Promise<string> {
  type Linked = { id: number; html_url: string };
  for (const run of await api.all<Linked>(`${repo}/actions/runs?head_sha=${commit}`, "workflow_runs")) {
    const jobs = await api.all<Linked>(`${repo}/actions/runs/${run.id}/jobs`, "jobs");
    const job = jobs.find(({ html_url }) => html_url.endsWith(page));
    if (job) return api.text(`${repo}/actions/jobs/${job.id}/logs`);
  }
  return "";
}
