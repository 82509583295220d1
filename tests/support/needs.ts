// Tests that need a program skip without it, except in CI, where a missing program is a failure.

/** The full path of a program on PATH. */
export function findProgram(name: string) {
  for (const folder of (Deno.env.get("PATH") ?? "").split(":")) {
    try {
      if (Deno.statSync(`${folder}/${name}`).isFile) return `${folder}/${name}`;
    } catch {
      // Not in this folder.
    }
  }
}

/** Like `Deno.test`, for a test that needs `what`; `found` is falsy when it is missing. */
export function testNeeding(what: string, found: unknown, name: string, fn: Deno.TestDefinition["fn"]) {
  if (found) return Deno.test(name, fn);
  Deno.test({
    name: `${name} (needs ${what})`,
    ignore: !Deno.env.get("CI"),
    fn() {
      throw new Error(`Cannot run without ${what}`);
    },
  });
}
