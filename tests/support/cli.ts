// A temporary project, and the real command line run inside it.
import { equal } from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { basename, dirname, join } from "pathe";

export const REPO = join(fileURLToPath(import.meta.url), "../../..");
export const ENTRY = Deno.env.get("MAESTRO_ENTRY") ?? join(REPO, "dist/main.js");

const BINARY = Deno.env.get("MAESTRO_BINARY");

/** The argv that starts Maestro. MAESTRO_BINARY tries a compiled binary with tests that were written for the bundle. */
export const MAESTRO = BINARY ? [BINARY] : [
  Deno.execPath(),
  "run",
  "-A",
  ...(ENTRY.endsWith(".ts") ? ["--no-check", "--config", join(REPO, "deno.json")] : ["--no-config"]),
  ENTRY,
];

export interface CallOptions {
  /** Relative to the project. */
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
}

/** Use with `using`, which removes the folder. */
export class TestProject {
  readonly root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "maestro-test-" }));

  /** Where its checkouts go, from its root. */
  readonly checkouts = `../.maestro-worktrees/${basename(this.root)}`;

  constructor(files: Record<string, string> = {}) {
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  path(relative: string) {
    return join(this.root, relative);
  }

  write(path: string, text: string) {
    Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
    Deno.writeTextFileSync(this.path(path), text);
  }

  read(path: string) {
    return Deno.readTextFileSync(this.path(path));
  }

  exists(path: string) {
    try {
      return Boolean(Deno.lstatSync(this.path(path)));
    } catch {
      return false;
    }
  }

  /** Runs git in the project (`-C` reaches a folder in it) and gives its trimmed output. */
  git(...args: string[]) {
    const identity = [
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "init.defaultBranch=main",
    ];
    const result = new Deno.Command("git", { args: [...identity, ...args], cwd: this.root }).outputSync();
    equal(result.code, 0, `git ${args.join(" ")}: ${new TextDecoder().decode(result.stderr)}`);
    return new TextDecoder().decode(result.stdout).trim();
  }

  /** Makes `folder` a git repository if it is not one, and commits everything in it. */
  commit(folder = ".") {
    this.git("-C", folder, "init", "-q");
    this.git("-C", folder, "add", "-A");
    this.git("-C", folder, "commit", "-q", "--allow-empty", "-m", "Snapshot");
    return this;
  }

  spawn(args: string[], { cwd = ".", env = {} }: CallOptions = {}) {
    return new Deno.Command(MAESTRO[0], {
      args: [...MAESTRO.slice(1), ...args],
      cwd: this.path(cwd),
      env: { NO_COLOR: "1", ...env },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  /** Runs Maestro and gives whatever happened. */
  async call(args: string[], options: CallOptions = {}) {
    const child = this.spawn(args, options);
    const fed = new Response(options.stdin ?? "").body!.pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  /** Runs Maestro, expects success and gives what it printed. */
  async text(...args: string[]) {
    const { code, stdout, stderr } = await this.call(args);
    equal(code, 0, `maestro ${args.join(" ")}: ${stderr}`);
    return stdout;
  }

  /** Runs Maestro, expects success and gives the JSON it printed. */
  async json(...args: string[]) {
    return JSON.parse(await this.text(...args));
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.root, { recursive: true });
    if (this.exists(this.checkouts)) Deno.removeSync(this.path(this.checkouts), { recursive: true });
  }
}
