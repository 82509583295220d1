// Requests to a forge, made by its own command line, which holds the login.
import {
  type BuiltinContext,
  isValues,
  MaestroError,
  sleep,
  toText,
  tryParseJson,
} from "../../../engine/pack.ts";
import { errorTail, runProgram } from "./program.ts";

export type RequestFields = Record<string, string | number>;

/** How one program is asked. */
export interface Client {
  /** The words before the method, the body and the path. */
  command: string[];
  env?: Record<string, string>;
  /** The flags that send `fields`. `file` stores a text and gives its path. */
  body(fields: RequestFields, file: (text: string) => string): string[];
  /** What a person runs to log in. */
  login: string;
  /** The query parameter for the size of a page. */
  pageSize: string;
}

type Reply = { status: number; headers: Map<string, string>; text: string };

const PAGE_SIZE = 50;
const MAX_PAGES = 200;
const MAX_WAIT_SECONDS = 60;
const MAX_TRIES = 4;
const HEAD = /^HTTP\/[\d.]+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n/m;

export class Api {
  constructor(private readonly context: BuiltinContext, private readonly client: Client) {}

  get<T>(path: string): Promise<T> {
    return this.send<T>("GET", path);
  }

  /** `T` is what the forge's API description promises. */
  async send<T>(method: string, path: string, fields?: RequestFields): Promise<T> {
    return this.parse<T>(await this.request(method, path, fields), path);
  }

  async text(path: string): Promise<string> {
    return (await this.request("GET", path)).text;
  }

  /** Every page of a list, which `key` names if it is wrapped in an object. */
  async all<T>(path: string, key?: string): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const query = `${path.includes("?") ? "&" : "?"}${this.client.pageSize}=${PAGE_SIZE}&page=${page}`;
      const reply = await this.request("GET", path + query);
      const found =
        (key ? this.parse<Record<string, T[]>>(reply, path)[key] : this.parse<T[]>(reply, path)) ?? [];
      items.push(...found);
      const { headers } = reply;
      const more = /rel="next"/.test(headers.get("link") ?? "") || headers.get("x-next-page") ||
        items.length < Number(headers.get("x-total-count"));
      if (!more || !found.length) return items;
    }
    throw new MaestroError("setup", `${path} has more than ${MAX_PAGES} pages`);
  }

  private parse<T>({ text }: Reply, path: string): T {
    const value = tryParseJson(text);
    if (value !== undefined) return value as T;
    throw new MaestroError(
      "setup",
      `The forge's answer to ${path} is not JSON`,
      "Check forge.kind and forge.host",
    );
  }

  private async request(method: string, path: string, fields?: RequestFields): Promise<Reply> {
    const { command: [program], login } = this.client;
    for (let tries = 1;; tries++) {
      const reply = await this.call(method, path, fields);
      const wait = rateLimitOf(reply);
      if (wait === undefined && reply.status < 300) return reply;
      if (reply.status === 401) {
        throw new MaestroError(
          "setup",
          `The login of ${program} has expired or was refused`,
          `Run "${login}" and retry`,
        );
      }
      if (wait === undefined) {
        const what = `${method} ${path.split("?")[0]}`;
        throw new MaestroError(
          "setup",
          `The forge answered ${what} with ${reply.status}: ${complaintIn(reply)}`,
        );
      }
      if (wait > MAX_WAIT_SECONDS || tries === MAX_TRIES) {
        const minutes = Math.max(1, Math.ceil(wait / 60));
        throw new MaestroError("setup", "The forge's rate limit is used up", `Retry in ${minutes} min`);
      }
      await sleep(wait * 1000);
    }
  }

  private async call(
    method: string,
    path: string,
    fields?: RequestFields,
    extra: string[] = [],
  ): Promise<Reply> {
    const { files, root } = this.context;
    const { command, env, login } = this.client;
    const stored: string[] = [];
    const store = (text: string): string => {
      stored.unshift(`.maestro/local/forge/${crypto.randomUUID()}`);
      files.write(stored[0], text);
      return stored[0];
    };
    const body = fields ? this.client.body(fields, store) : [];
    const ran = await runProgram(
      root,
      [...command, "--include", "--method", method, ...extra, ...body, path],
      { env },
    )
      .finally(() => stored.forEach((file) => files.remove(file)));
    if (!ran) throw new MaestroError("setup", `Cannot find ${command[0]}`, "Install it and retry");
    // Newer versions of gh print a coloured log only when told to, and older ones lack the flag.
    const [flag] = /--allow-escape-sequences/.exec(ran.stderr) ?? [];
    if (ran.code && flag && method === "GET" && !extra.length) return this.call(method, path, fields, [flag]);
    // tea prints the status and headers to stderr, and exits with 0 whatever they say.
    const inline = ran.stdout.startsWith("HTTP/") && HEAD.exec(ran.stdout);
    const head = inline || HEAD.exec(ran.stderr);
    if (!head || (ran.code && Number(head[1]) < 300 && path !== "graphql")) {
      const advice = `If you are not logged in, run "${login}"`;
      throw new MaestroError(
        "setup",
        `${command[0]} could not reach the forge: ${errorTail(ran.stderr)}`,
        advice,
      );
    }
    const headers = new Map(
      [...head[2].matchAll(/^([\w-]+): *(.*)/gm)].map(([, name, value]) => [name.toLowerCase(), value]),
    );
    return { status: Number(head[1]), headers, text: ran.stdout.slice(inline ? inline[0].length : 0) };
  }
}

/** The seconds to wait, if the request was turned away for a rate limit. */
function rateLimitOf({ status, headers, text }: Reply): number | undefined {
  const spent = headers.get("x-ratelimit-remaining") === "0";
  // GitHub says so with 403 too, and for GraphQL with 200.
  const limited = status === 429 || (status === 403 && (spent || headers.has("retry-after"))) ||
    (spent && /"type": ?"RATE_LIMIT/.test(text));
  if (!limited) return undefined;
  const reset = Number(headers.get("x-ratelimit-reset") ?? headers.get("ratelimit-reset")) -
    Date.now() / 1000;
  const seconds = Number(headers.get("retry-after") ?? reset);
  return Number.isNaN(seconds) ? MAX_WAIT_SECONDS : Math.max(0, seconds);
}

function complaintIn({ text }: Reply): string {
  const value = tryParseJson(text);
  const parts = isValues(value) ? [value.message, value.error, value.errors] : [text];
  return errorTail(parts.map(toText).filter(Boolean).join(" "));
}
