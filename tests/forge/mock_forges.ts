// GitHub and GitLab as mocks at https://localhost, each with one project, one issue and one review.
import { join } from "pathe";
import { checkExchange } from "./github_description.ts";
import { run } from "./isolated.ts";

const HOME = Deno.env.get("HOME")!;
const [CERT, KEY] = [join(HOME, "cert.pem"), join(HOME, "key.pem")];
const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
await run("openssl", [
  "req",
  "-x509",
  "-newkey",
  "rsa:2048",
  "-nodes",
  "-keyout",
  KEY,
  "-out",
  CERT,
  ...subject,
]);
Deno.env.set("SSL_CERT_FILE", CERT);
Deno.env.set("GH_ENTERPRISE_TOKEN", "a-dummy-token");
Deno.env.set("GITLAB_TOKEN", "a-dummy-token");

const LOG = "\x1b[31mError: notes.txt lacks a third line\x1b[0m\n";
const PAGE = 2;

/** @param ci Gives the pushed commit, and whether it passes. */
function github(state, ci) {
  const user = { login: "reviewer" };
  const said = (body, id) => ({ id, body, user, html_url: `https://localhost/dev/app/c/${id}` });
  const onLine = (body, id, more = {}) => ({ ...said(body, id), path: "notes.txt", line: 2, ...more });
  const lines = [
    onLine("A typo.", 11),
    onLine("Settled.", 12),
    onLine("Also settled.", 13),
    onLine("Still there.", 14, { in_reply_to_id: 11 }),
  ];
  const pull = () => ({
    number: 2,
    html_url: "https://localhost/dev/app/pull/2",
    title: state.title,
    body: state.body,
    state: "open",
    head: { ref: state.head, repo: { full_name: "dev/app" } },
    base: { ref: "main" },
  });
  const check = (id, conclusion) => ({
    id,
    name: `job ${id}`,
    conclusion,
    html_url: null,
    app: { slug: "github-actions" },
    output: { summary: null, text: null },
  });
  return {
    "GET issues/1": () => ({ ...said("Two lines.", 1), title: "Add a note" }),
    "GET issues/1/comments": () => ["First.", "Second.", "Third."].map(said),
    "GET pulls": () => state.head ? [pull()] : [],
    "POST pulls": ({ title, body, head }) => Object.assign(state, { title, body, head }) && pull(),
    "GET pulls/2": pull,
    "PATCH pulls/2": ({ body }) => Object.assign(state, { body }) && pull(),
    "GET commits/SHA/check-runs": () => ({
      check_runs: [
        check(5, "success"),
        check(6, "skipped"),
        check(7, state.polls++ < 1 ? null : ci().passes ? "success" : "failure"),
      ],
    }),
    "GET commits/SHA/status": () => ({ statuses: [] }),
    "GET actions/jobs/7/logs": () => Response.redirect("https://localhost/stored-log"),
    "GET /stored-log": () => new Response(LOG),
    "POST /api/graphql": ({ query }) => {
      const second = query.includes('after: "next"');
      const nodes = (second ? [13] : [11, 12]).map((id) => ({
        isResolved: id !== 11,
        comments: { nodes: [{ fullDatabaseId: `${id}` }] },
      }));
      return {
        data: {
          repository: {
            pullRequest: { reviewThreads: { nodes, pageInfo: { hasNextPage: !second, endCursor: "next" } } },
          },
        },
      };
    },
    "GET pulls/2/comments":
      () => [...lines, ...state.replies.map((body) => onLine(body, 15, { in_reply_to_id: 11 }))],
    "GET pulls/2/reviews": () => [{ ...said("", 20), state: "COMMENTED" }],
    "GET issues/2/comments": () => [],
    "POST pulls/2/comments/11/replies": ({ body }) => state.replies.push(body) && onLine(body, 15),
  };
}

function gitlab(state, ci) {
  const author = { username: "reviewer" };
  const note = (body, id, more = {}) => ({ id, body, author, system: false, ...more });
  const position = { new_path: "notes.txt", new_line: 2, old_line: null };
  const request = () => ({
    iid: 2,
    web_url: "https://localhost/group/dev/app/-/merge_requests/2",
    title: state.title,
    description: state.body,
    state: "opened",
    source_branch: state.head,
    target_branch: "main",
    source_project_id: 3,
    target_project_id: 3,
  });
  const pipeline = () => {
    const { commit, passes } = ci();
    // At first it still shows an earlier push's.
    const [sha, status] = state.polls++ < 3
      ? ["0".repeat(40), "success"]
      : [commit, passes ? "success" : "failed"];
    return { id: 4, project_id: 3, ref: state.head, web_url: "", sha, status };
  };
  return {
    "GET issues/1": () => ({
      iid: 1,
      title: "Add a note",
      description: "Two lines.",
      web_url: "https://localhost/group/dev/app/-/issues/1",
      author,
    }),
    "GET issues/1/notes":
      () => [note("First.", 1), note("Private.", 2, { internal: true }), note("Third.", 3)],
    "GET merge_requests": () => state.head ? [request()] : [],
    "POST merge_requests": ({ title, description: body, source_branch: head }) =>
      Object.assign(state, { title, body, head }) && request(),
    "GET merge_requests/2": () => ({ ...request(), head_pipeline: pipeline() }),
    "PUT merge_requests/2": ({ description: body }) => Object.assign(state, { body }) && request(),
    "GET pipelines/4/jobs": () =>
      [5, 6, 7].map((id) => ({ id, name: `job ${id}`, web_url: "", allow_failure: id !== 7 })),
    "GET jobs/7/trace": () => new Response(LOG),
    "GET merge_requests/2/discussions": () => [
      { id: "a", notes: [note("added 1 commit", 10, { system: true })] },
      { id: "b", notes: [note("Settled.", 12, { resolved: true })] },
      {
        id: "c",
        notes: [
          note("A typo.", 11, { position, resolved: false }),
          note("Still there.", 14),
          ...state.replies.map((body) => note(body, 15)),
        ],
      },
    ],
    "POST merge_requests/2/discussions/c/notes": ({ body }) => state.replies.push(body) && note(body, 15),
  };
}

/** Each of `refusals` answers one request in the mock's place. Anything amiss is in `faults`. */
export function serveMock(kind: "github" | "gitlab", ci) {
  const state = { polls: 0, replies: [], refusals: [], faults: [], created: 0 };
  const routes = { github, gitlab }[kind](state, ci);
  const tls = { cert: Deno.readTextFileSync(CERT), key: Deno.readTextFileSync(KEY) };
  const onError = (error) => state.faults.push(String(error)) && new Response("{}", { status: 500 });
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 443, ...tls, onListen() {}, onError },
    async (request) => {
      const { method } = request;
      const url = new URL(request.url);
      const sent = method === "GET" ? undefined : await request.json();
      if (state.refusals.length) return state.refusals.shift();
      const path = url.pathname.replace(
        /^\/api\/(v3\/repos\/dev\/app|v4\/projects\/(group%2Fdev%2Fapp|3))\//,
        "",
      ).replace(/\b[0-9a-f]{40}\b/, "SHA");
      if (!routes[`${method} ${path}`]) throw new Error(`Unexpected: ${method} ${url}`);
      let answer = routes[`${method} ${path}`](sent);
      if (method === "POST" && !path.includes("/")) state.created++;
      const headers = {};
      const page = Number(url.searchParams.get("page"));
      const paged = (items) => {
        if (items.length > page * PAGE) {
          headers.link = `<${url.href.replace(/&page=\d+/, `&page=${page + 1}`)}>; rel="next"`;
        }
        return items.slice((page - 1) * PAGE, page * PAGE);
      };
      if (Array.isArray(answer)) answer = paged(answer);
      else if (answer.check_runs) answer.check_runs = paged(answer.check_runs);
      const status = answer instanceof Response
        ? answer.status
        : method === "POST" && !sent.query
        ? 201
        : 200;
      if (kind === "github" && path !== "/stored-log") checkExchange(method, url, sent, status, answer);
      return answer instanceof Response ? answer : Response.json(answer, { status, headers });
    },
  );
  return Object.assign(state, { [Symbol.asyncDispose]: () => server.shutdown() });
}
