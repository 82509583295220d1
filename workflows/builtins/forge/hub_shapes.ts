// Gitea's API follows GitHub's in these parts.
import type { Api } from "./api.ts";
import type { Forge, ForgeCheck, ForgeComment, Pull, Thread } from "./forge.ts";

export type HubComment = {
  id: number;
  body: string | null;
  html_url: string;
  user: { login: string } | null;
};

export type HubPull = HubComment & {
  number: number;
  title: string;
  state: string;
  head: { ref: string; repo: { full_name: string } | null };
  base: { ref: string };
};

export function commentOf({ id, body, user }: HubComment): ForgeComment {
  return { id: String(id), author: user?.login ?? "ghost", text: body ?? "" };
}

export function pullOf({ number, html_url, title, body, state, head, base }: HubPull): Pull {
  const from = head.repo?.full_name ?? "";
  return {
    number,
    url: html_url,
    title,
    body: body ?? "",
    open: state === "open",
    head: head.ref,
    from,
    target: base.ref,
  };
}

/** Comments on the whole, which cannot be resolved or replied to. */
export function remarksOf(kind: "comment" | "review", comments: HubComment[]): Thread[] {
  return comments.filter(({ body }) => body?.trim()).map((comment) => ({
    id: `${kind}-${comment.id}`,
    url: comment.html_url,
    threaded: false,
    comments: [commentOf(comment)],
  }));
}

export function statusOf(
  name: string,
  state: string,
  url: string | null,
  summary: string | null,
): ForgeCheck {
  const failed = state === "failure" || state === "error";
  return {
    name,
    state: failed ? "failed" : state === "pending" ? state : "passed",
    url: url ?? "",
    summary: summary ?? "",
  };
}

export function hubOperations(
  api: Api,
  project: string,
): Pick<Forge, "issue" | "pull" | "create" | "describe" | "reply"> {
  const repo = `repos/${project}`;
  return {
    async issue(number) {
      const issue = await api.get<HubComment & { title: string }>(`${repo}/issues/${number}`);
      const comments = await api.all<HubComment>(`${repo}/issues/${number}/comments`);
      return { title: issue.title, url: issue.html_url, comments: [issue, ...comments].map(commentOf) };
    },
    pull: async (number) => pullOf(await api.get(`${repo}/pulls/${number}`)),
    async create({ title, body, head, from, target }) {
      const source = from === project ? head : `${from.split("/")[0]}:${head}`;
      return pullOf(await api.send("POST", `${repo}/pulls`, { title, body, head: source, base: target }));
    },
    describe: (number, body) => api.send("PATCH", `${repo}/pulls/${number}`, { body }),
    reply: (number, _, body) => api.send("POST", `${repo}/issues/${number}/comments`, { body }),
  };
}
