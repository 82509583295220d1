// The forges' programs look for updates, so their tests run where there is no network but loopback.
import { ok } from "node:assert/strict";
import { dirname, join } from "pathe";
import { REPO } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";
import { offline } from "../support/offline.ts";

/** A conda environment with gitea, tea, gh and glab. */
const PROGRAMS = Deno.env.get("MAESTRO_FORGES");

export async function run(program: string, args: string[], options: Deno.CommandOptions = {}) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  ok(success, `${program} ${args[0]}:\n${out}\n${err}`);
  return out.trim();
}

/** Runs a file of tests in a network namespace of its own, with an empty environment and a fresh HOME. */
export function testIsolated(name: string, file: string) {
  const ready = PROGRAMS && findProgram("unshare");
  testNeeding("unshare, and MAESTRO_FORGES as .ci/run sets it", ready, name, async () => {
    const home = Deno.makeTempDirSync({ prefix: "maestro-forge-" });
    const env = {
      HOME: home,
      PATH: `${dirname(Deno.execPath())}:/usr/bin:/bin:${PROGRAMS}/bin`,
      DENO_DIR: JSON.parse(await run(Deno.execPath(), ["info", "--json"])).denoDir,
      MAESTRO_FORGES: PROGRAMS!,
      NO_COLOR: "1",
      DENO_NO_UPDATE_CHECK: "1",
      DO_NOT_TRACK: "1",
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_TELEMETRY: "false",
      GLAB_CHECK_UPDATE: "false",
      GLAB_SEND_TELEMETRY: "false",
      ...Deno.env.has("NPM_CONFIG_REGISTRY") && { NPM_CONFIG_REGISTRY: Deno.env.get("NPM_CONFIG_REGISTRY")! },
    };
    Deno.writeTextFileSync(join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
    const filter = Deno.env.has("FORGE_FILTER") ? ["--filter", Deno.env.get("FORGE_FILTER")!] : [];
    const tests = [
      Deno.execPath(),
      "test",
      "-A",
      "--no-check",
      "--cached-only",
      ...filter,
      join("tests/forge", file),
    ];
    try {
      const output = await run(findProgram("unshare")!, offline(...tests), {
        cwd: REPO,
        clearEnv: true,
        env,
      });
      ok(/ok \| [1-9]\d* passed/.test(output), output);
    } finally {
      Deno.removeSync(home, { recursive: true });
    }
  });
}
