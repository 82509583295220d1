import { MaestroError } from "../../../engine/base/errors.ts";
import { recall, remember } from "../parts/remembered.ts";
import { linkTo } from "../route.ts";
import type { PageHost } from "./host.ts";

/** For a browser that stores nothing. The stored one comes first, so that older tabs follow a new launch. */
let token: string | undefined;

/** Takes the token out of the link that `maestro ui` printed, so that it stays out of the address bar. */
function takeToken(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("token")) return;
  remember("token", token = given.get("token")!);
  history.replaceState(
    null,
    "",
    given.has("open") ? linkTo("build", given.get("open")!) : linkTo("workflows"),
  );
}

async function request(path: string, body?: BodyInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${recall("token") ?? token}` },
    body,
  }).catch((cause) => {
    throw new MaestroError(
      "setup",
      "Cannot reach Maestro. Start it again and open its new link. What you typed until it stopped is kept",
      undefined,
      { cause },
    );
  });
  if (!response.ok) throw new MaestroError("usage", (await response.json()).error);
  return response;
}

async function get<T>(path: string, query: Record<string, string> = {}): Promise<T> {
  return (await request(`${path}?${new URLSearchParams(query)}`)).json();
}

async function post<T>(path: string, body: object): Promise<T> {
  return (await request(path, JSON.stringify(body))).json();
}

export function serverHost(): PageHost {
  takeToken();
  addEventListener("hashchange", takeToken);
  const run = (slug: string): string => `runs/${encodeURIComponent(slug)}`;
  return {
    kind: "server",
    workspace: (since = "") => get("workspace", { since }),
    save: (save) => post("save", save),
    kept: { list: () => get("kept"), store: (list) => post("kept", list) },
    runs: {
      list: () => get("runs"),
      view: (slug, since = "") => get(run(slug), { since }),
      step: (slug, path) => get(`${run(slug)}/step`, { path }),
      file: (slug, path) => get(`${run(slug)}/file`, { path }),
    },
    engine: {
      start: (request) => post("runs", request),
      answer: (slug, answer) => post(`${run(slug)}/answer`, answer),
      control: (slug, wish) => post(`${run(slug)}/control`, wish),
      changes: (slug, step) => get(`${run(slug)}/changes`, { step }),
      figures: (slug) => get(`${run(slug)}/figures`),
      exportAll: async () => (await request("export")).blob(),
      async import(file, accepted) {
        const query = new URLSearchParams([
          ["name", file.name],
          ...accepted.map((harm) => ["accepted", harm]),
        ]);
        return (await request(`import?${query}`, file)).json();
      },
      promote: (ids, accepted) => post("promote", { ids, accepted }),
      starters: () => get("starters"),
      install: (harnesses) => post("install", { harnesses }),
    },
  };
}
