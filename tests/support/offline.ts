// Other people's programs may call home whatever their switches say, so their tests have no network but loopback.
import { deepStrictEqual, ok } from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { REPO } from "./cli.ts";
import { findProgram, testNeeding } from "./needs.ts";

/** The arguments of `unshare` that run a command offline. When it ends, so does every process that it started. */
export function offline(...command: string[]) {
  const namespaces = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
  const ip = findProgram("ip") ?? "/usr/sbin/ip";
  return [...namespaces, "sh", "-c", '"$0" link set lo up && "$@"', ip, ...command];
}

/** Like `testNeeding`. The test starts its own module again, offline, so that its mocks are on the same loopback. */
export function testOffline(module: string, what: string, found: unknown, name: string, fn: () => unknown) {
  if (Deno.env.has("MAESTRO_TEST_OFFLINE")) {
    return Deno.test(name, async () => {
      deepStrictEqual(Deno.networkInterfaces().filter((each) => each.name !== "lo"), []);
      await fn();
    });
  }
  testNeeding(`unshare, ${what}`, found && findProgram("unshare"), name, async () => {
    const test = ["test", "-A", "--no-check", "--cached-only", "--filter", name, fileURLToPath(module)];
    const { success, stdout, stderr } = await new Deno.Command("unshare", {
      args: offline(Deno.execPath(), ...test),
      cwd: REPO,
      env: { MAESTRO_TEST_OFFLINE: "1", NO_COLOR: "1" },
    }).output();
    const output = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("\n");
    // Indented, or CI would count the inner run's total too.
    ok(success && /^ok \| 1 passed/m.test(output), output.replace(/^/gm, "  "));
  });
}
