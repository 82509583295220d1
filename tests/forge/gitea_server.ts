// A real Gitea on loopback, with tea logged in as "dev", and a second user who reviews.
import { ok } from "node:assert/strict";
import { join } from "pathe";
import { run } from "./isolated.ts";

export const SITE = "http://127.0.0.1:3000";
const PASSWORD = "a-test-password";
const HOME = Deno.env.get("HOME")!;

export const tokens: Record<string, string> = {};

export async function startGitea() {
  const work = join(HOME, "gitea");
  Deno.mkdirSync(work);
  const config = join(work, "app.ini");
  Deno.writeTextFileSync(
    config,
    `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
RUN_USER = root
WORK_PATH = ${work}
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = ${SITE}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${work}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
`,
  );
  const options = { env: { HOME: work, USER: "root" } };
  const gitea = (...args: string[]) => run("gitea", ["-c", config, ...args], options);
  await gitea("migrate");
  for (const name of ["dev", "reviewer"]) {
    const user = ["--username", name, "--password", PASSWORD, "--email", `${name}@example.com`];
    const said = await gitea(
      "admin",
      "user",
      "create",
      ...user,
      "--admin",
      "--must-change-password=false",
      "--access-token",
    );
    tokens[name] = /\b[0-9a-f]{40}\b/.exec(said)![0];
  }
  const server = new Deno.Command("gitea", { args: ["-c", config, "web"], ...options, stdout: "null" })
    .spawn();
  server.unref();
  for (let tries = 0; !await fetch(`${SITE}/api/healthz`).then((reply) => reply.text(), () => ""); tries++) {
    ok(tries < 1200, "Gitea did not start");
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  await run("tea", ["login", "add", "--name", "test", "--url", SITE, "--token", tokens.dev]);
}

export async function api(method: string, path: string, body?: object, user = "dev") {
  const headers = { authorization: `token ${tokens[user]}`, "content-type": "application/json" };
  const reply = await fetch(`${SITE}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  const text = await reply.text();
  ok(reply.ok, `${method} ${path}: ${text}`);
  return text && JSON.parse(text);
}

/** Makes a project of the repository in `path`. The remote's URL holds a token, as people's often do. */
export async function publish(folder, name: string, path = ".") {
  await api("POST", "user/repos", { name, default_branch: "main" });
  folder.git(
    "-C",
    path,
    "remote",
    "add",
    "origin",
    `http://dev:${tokens.dev}@127.0.0.1:3000/dev/${name}.git`,
  );
  folder.git("-C", path, "push", "-q", "-u", "origin", "main");
  // Gitea takes in a push a moment after it has answered.
  while ((await api("GET", `repos/dev/${name}`)).empty) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return `repos/dev/${name}`;
}

/** Someone else's commit, made on the server. */
export async function commitOn(repo: string, branch: string, path: string, text: string, isNew = true) {
  const sha = isNew ? undefined : (await api("GET", `${repo}/contents/${path}?ref=${branch}`)).sha;
  const change = { branch, sha, content: btoa(text), message: `Edit ${path}` };
  return (await api(isNew ? "POST" : "PUT", `${repo}/contents/${path}`, change, "reviewer")).commit.sha;
}

/** The API cannot resolve a conversation, so this does as the page does. */
export async function resolveConversation(name: string, comment: number) {
  const jar = new Map();
  const send = async (path: string, form?: Record<string, string>) => {
    const reply = await fetch(`${SITE}/${path}`, {
      method: form ? "POST" : "GET",
      body: form && new URLSearchParams({ ...form, _csrf: jar.get("_csrf") ?? "" }),
      headers: { cookie: [...jar].map((pair) => pair.join("=")).join("; ") },
      redirect: "manual",
    });
    for (const cookie of reply.headers.getSetCookie()) {
      jar.set(...cookie.split(";")[0].split(/=(.*)/).slice(0, 2));
    }
    ok(reply.status < 400, `${path}: ${await reply.text()}`);
  };
  await send("user/login", { user_name: "reviewer", password: PASSWORD });
  await send(`dev/${name}`);
  await send(`dev/${name}/issues/resolve_conversation`, {
    origin: "timeline",
    action: "Resolve",
    comment_id: String(comment),
  });
}
