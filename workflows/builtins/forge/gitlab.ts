// GitLab, through glab.
import type { ForgeCheck, ForgeComment, ForgeKind, Pull } from "./forge.ts";
import { runProgram } from "./program.ts";

type Author = { username: string };
type Note = {
  id: number;
  body: string;
  author: Author;
  system: boolean;
  internal?: boolean;
  resolved?: boolean;
  position?: { new_path: string; new_line: number | null; old_line: number | null } | null;
};
type Item = { iid: number; title: string; description: string | null; web_url: string; author: Author };
type Pipeline = { id: number; project_id: number; sha: string; ref: string; status: string; web_url: string };
type MergeRequest = Item & {
  state: string;
  source_branch: string;
  target_branch: string;
  source_project_id: number | null;
  target_project_id: number;
  head_pipeline?: Pipeline | null;
};
type Job = { id: number; name: string; web_url: string; allow_failure: boolean; failure_reason?: string };

const ENDED: Record<string, ForgeCheck["state"]> = {
  success: "passed",
  skipped: "passed",
  failed: "failed",
  canceled: "failed",
};

function commentOf({ id, author, body }: Note): ForgeComment {
  return { id: String(id), author: author.username, text: body };
}

/** An internal note must not reach a run's files, which are shared. */
function isRemark({ system, internal }: Note): boolean {
  return !system && !internal;
}

export const GITLAB: ForgeKind = {
  program: "glab",
  hosts: /gitlab/,
  async client(root, host) {
    const user = await runProgram(root, ["glab", "config", "get", "user", "--host", host]);
    return user && {
      known: !user.code && user.stdout.trim() !== "",
      // The flag outranks the remotes of the folder that glab runs in, but takes no port.
      command: ["glab", "api", ...host.includes(":") ? [] : ["--hostname", host]],
      env: { GITLAB_HOST: host },
      body: (
        fields,
        file,
      ) => ["--header", "Content-Type: application/json", "--input", file(JSON.stringify(fields))],
      login: `glab auth login --hostname ${host}`,
      pageSize: "per_page",
    };
  },
  byHand: (
    { title, head, target },
  ) => ["glab", "mr", "create", "--target-branch", target, "--source-branch", head, "--title", title],
  open(api, project) {
    const at = (name: string | number): string => `projects/${encodeURIComponent(name)}`;
    const requests = `${at(project)}/merge_requests`;
    const pullOf = async (request: MergeRequest): Promise<Pull> => {
      const source = request.source_project_id;
      return {
        number: request.iid,
        url: request.web_url,
        title: request.title,
        body: request.description ?? "",
        open: request.state === "opened",
        head: request.source_branch,
        from: source === request.target_project_id
          ? project
          : source
          ? (await api.get<{ path_with_namespace: string }>(at(source))).path_with_namespace
          : "",
        target: request.target_branch,
      };
    };
    /** A pipeline may be an earlier push's, or run on a merge that GitLab made of the commit. */
    const isOf = async ({ sha, ref }: Pipeline, commit: string): Promise<boolean> =>
      sha === commit || (ref.startsWith("refs/merge-requests/") && !ref.endsWith("/head") &&
        (await api.get<{ parent_ids: string[] }>(`${at(project)}/repository/commits/${sha}`)).parent_ids
          .includes(commit));
    return {
      async issue(number) {
        const { iid, title, description, web_url, author } = await api.get<Item>(
          `${at(project)}/issues/${number}`,
        );
        const notes = await api.all<Note>(`${at(project)}/issues/${number}/notes?sort=asc`);
        const opening = { id: String(iid), author: author.username, text: description ?? "" };
        return { title, url: web_url, comments: [opening, ...notes.filter(isRemark).map(commentOf)] };
      },
      pull: async (number) => pullOf(await api.get(`${requests}/${number}`)),
      async openPulls(head) {
        const found = await api.all<MergeRequest>(
          `${requests}?state=opened&source_branch=${encodeURIComponent(head)}`,
        );
        return Promise.all(found.map(pullOf));
      },
      async create({ title, body, head, from, target }) {
        const fields = { title, description: body, source_branch: head, target_branch: target };
        const upstream = from !== project &&
          { target_project_id: (await api.get<{ id: number }>(at(project))).id };
        return pullOf(await api.send("POST", `${at(from)}/merge_requests`, { ...fields, ...upstream }));
      },
      describe: (number, description) => api.send("PUT", `${requests}/${number}`, { description }),
      async checks(number, commit) {
        const pipeline = (await api.get<MergeRequest>(`${requests}/${number}`)).head_pipeline;
        if (!pipeline || !await isOf(pipeline, commit)) return [];
        const { id, project_id, status, web_url } = pipeline;
        const whole: ForgeCheck = {
          name: "pipeline",
          state: ENDED[status] ?? "pending",
          url: web_url,
          summary: status,
        };
        if (whole.state !== "failed") return [whole];
        const jobs = (await api.all<Job>(`${at(project_id)}/pipelines/${id}/jobs?scope=failed`))
          .filter(({ allow_failure }) => !allow_failure).map((job): ForgeCheck => ({
            name: job.name,
            state: "failed",
            url: job.web_url,
            summary: job.failure_reason ?? "",
            log: () => api.text(`${at(project_id)}/jobs/${job.id}/trace`),
          }));
        return jobs.length ? jobs : [whole];
      },
      async threads({ number, url }) {
        const discussions = await api.all<{ id: string; notes: Note[] }>(`${requests}/${number}/discussions`);
        return discussions.flatMap(({ id, notes }) => {
          const [first] = notes;
          if (!first || !isRemark(first) || first.resolved) return [];
          const { position } = first;
          return {
            id,
            url: `${url}#note_${first.id}`,
            ...(position &&
              {
                place: [position.new_path, position.new_line ?? position.old_line].filter(Boolean).join(":"),
              }),
            threaded: true,
            comments: notes.filter(isRemark).map(commentOf),
          };
        });
      },
      reply: (number, { id }, body) =>
        api.send("POST", `${requests}/${number}/discussions/${id}/notes`, { body }),
    };
  },
};
