// The two confined forms of Maestro, each put in place by the real install task, far from the checkout.
import { equal, match } from "node:assert/strict";
import { dirname, join } from "pathe";
import { ENTRY, REPO, TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";

const COMPILER = Deno.env.get("MAESTRO_COMPILER");
const HOME = new TestProject();
addEventListener("unload", () => HOME[Symbol.dispose]());

// A PATH with no Deno, bash, Python or grep on it.
for (const name of ["cat", "cp", "git", "ls", "mkdir", "ps", "sh", "sleep", "tar"]) {
  Deno.mkdirSync(HOME.path("tools"), { recursive: true });
  if (findProgram(name)) Deno.symlinkSync(findProgram(name), HOME.path(`tools/${name}`));
}

export async function finished(child, stdin = "") {
  const fed = new Response(stdin).body.pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

const PIPES = { stdin: "piped", stdout: "piped", stderr: "piped" };

export function installTask(folder, compiler) {
  const args = ["task", "install", "--dir", folder, "--entry", ENTRY];
  const env = { MAESTRO_COMPILER: compiler };
  return finished(new Deno.Command(Deno.execPath(), { args, env, cwd: REPO, ...PIPES }).spawn());
}

async function installForm(name) {
  const program = join(HOME.root, `${name}'s é/maestro`);
  // A compiler that fails is how a machine that cannot download the runtime looks.
  const { code, stderr } = await installTask(dirname(program), name === "binary" ? COMPILER : "false");
  equal(code, 0, stderr);
  equal(Deno.statSync(program).size > 1e7, name === "binary", stderr);
  equal(Deno.statSync(program).mode & 0o022, 0, "only its owner may write it");
  if (name === "script") match(stderr, /Installing a script/);

  const env = {
    PATH: `${dirname(program)}:${HOME.path("tools")}`,
    HOME: HOME.root,
    NO_COLOR: "1",
    DENO_NO_UPDATE_CHECK: "1",
  };
  const spawn = (cwd, ...args) =>
    new Deno.Command(program, { args, cwd, env, clearEnv: true, ...PIPES }).spawn();
  const call = (cwd, ...args) => finished(spawn(cwd, ...args));
  const text = async (cwd, ...args) => {
    const { code, stdout, stderr } = await call(cwd, ...args);
    equal(code, 0, `maestro ${args.join(" ")}: ${stderr}${stdout}`);
    return stdout;
  };
  return { env, spawn, call, text, json: async (cwd, ...args) => JSON.parse(await text(cwd, ...args)) };
}

const installed = {};

export const installedForm = (form) => installed[form] ??= installForm(form);

/** Declares a test for the compiled binary, and for the script that runs on this Deno with the same permissions. */
export function testConfined(name, fn) {
  const isBundle = ENTRY.endsWith(".js");
  for (const form of ["binary", "script"]) {
    const [what, found] = form === "binary"
      ? ["MAESTRO_COMPILER and a bundle", COMPILER]
      : ["a bundle", true];
    testNeeding(what, isBundle && found, `${form}: ${name}`, async () => {
      await fn(await installedForm(form));
    });
  }
}
