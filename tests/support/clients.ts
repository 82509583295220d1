// The real clients, with an empty environment, a fresh home, a dummy key and a mock model.
import { dirname, join } from "pathe";
import { chatClientHome } from "./chat_clients.ts";
import { MAESTRO, type TestProject } from "./cli.ts";
import type { Client, MockModel } from "./mock_model.ts";
import { findProgram } from "./needs.ts";

const CLIENTS_BIN = join(Deno.env.get("MAESTRO_CLIENTS") ?? "/nonexistent", "node_modules/.bin");

/** The path of a client, if it is installed under `$MAESTRO_CLIENTS`. */
export function findClient(client: Client) {
  try {
    return Deno.statSync(join(CLIENTS_BIN, client)) && join(CLIENTS_BIN, client);
  } catch {
    return undefined;
  }
}

/** A home folder in which the clients trust the project and talk to the mock. Use with `using`. */
export class ClientHome {
  readonly path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "maestro-home-" }));
  /** The whole environment: start clients with `clearEnv`. It has `maestro` and the clients on PATH. */
  readonly env: Record<string, string>;
  #hasKilled = false;

  constructor(readonly project: TestProject, model: MockModel) {
    const denoFolder = Deno.env.get("DENO_DIR") ?? join(Deno.env.get("HOME")!, ".cache/deno");
    this.#write(
      "bin/maestro",
      `#!/bin/sh\necho "$$ $1 $2" >> '${this.path}/calls'\nDENO_DIR='${denoFolder}' exec '${
        MAESTRO.join("' '")
      }' "$@"\n`,
    );
    this.#write("calls", "");
    Deno.chmodSync(join(this.path, "bin/maestro"), 0o755);
    this.#write(
      ".claude.json",
      JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["dummy"] },
        projects: { [project.root]: { hasTrustDialogAccepted: true } },
      }),
    );
    this.#write(
      ".codex/config.toml",
      `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.apps = false
allow_login_shell = false

[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects."${project.root}"]
trust_level = "trusted"
`,
    );
    const others = chatClientHome(project.root, model.url);
    for (const [path, value] of Object.entries(others.files)) this.#write(path, JSON.stringify(value));
    this.env = {
      ...others.env,
      HOME: this.path,
      PATH: [join(this.path, "bin"), CLIENTS_BIN, dirname(findProgram("node")!), "/usr/bin", "/bin"].join(
        ":",
      ),
      TERM: "xterm-256color",
      LANG: "C.UTF-8",
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: "dummy",
      MOCK_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      // Whatever else a client might fetch ends at the mock too, which refuses it.
      HTTP_PROXY: model.url,
      HTTPS_PROXY: model.url,
      NO_PROXY: "127.0.0.1",
    };
  }

  /** Starts a program in the project with this home's environment alone. It is killed if it hangs. */
  spawn(program: string, args: string[], stdin: "null" | "piped" = "null") {
    return new Deno.Command(program, {
      args,
      cwd: this.project.root,
      clearEnv: true,
      env: this.env,
      stdin,
      stdout: "piped",
      stderr: "piped",
      signal: AbortSignal.timeout(180_000),
    }).spawn();
  }

  /** Runs a program that is on this home's PATH, such as `maestro`, to its end. */
  async run(program: string, ...args: string[]) {
    const { code, stdout, stderr } = await this.spawn("/usr/bin/env", [program, ...args]).output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  /** The first two words of each call that a client has made of Maestro. */
  maestroCalls() {
    return Deno.readTextFileSync(join(this.path, "calls")).match(/(?<=^\d+ ).*/gm) ?? [];
  }

  /** Kills the server that a client of this home started for its hooks, once. */
  killHookServer() {
    if (this.#hasKilled) return;
    this.#hasKilled = true;
    Deno.kill(
      Number(/^(\d+) mcp --hooks/m.exec(Deno.readTextFileSync(join(this.path, "calls")))![1]),
      "SIGKILL",
    );
  }

  #write(path: string, text: string) {
    Deno.mkdirSync(dirname(join(this.path, path)), { recursive: true });
    Deno.writeTextFileSync(join(this.path, path), text);
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.path, { recursive: true });
  }
}
