// Builds dist/maestro. Flags: --out FILE; --target TRIPLE for another platform; --entry FILE to reuse a bundle.
// MAESTRO_COMPILER names another Deno to compile with, and to serve as the binary's runtime.
import { parseArgs } from "node:util";
import { dirname, join, resolve } from "pathe";
import { build } from "./build.ts";
import { chunksIn } from "./build/bundle.ts";
import { reporting, runDeno } from "./build/deno.ts";
import { REPO } from "./build/paths.ts";
import { PERMISSIONS } from "./build/permissions.ts";
import { V8_TUNING } from "./build/tuning.ts";

export interface CompileOptions {
  /** @default "dist/maestro" */
  out?: string;
  target?: string;
  /** A bundle that is already built. */
  entry?: string;
}

/** Compiles the binary and gives its path. */
export async function compile({ out, target, entry }: CompileOptions = {}): Promise<string> {
  const suffix = (target ?? Deno.build.target).includes("windows") ? ".exe" : "";
  const binary = resolve(out ?? join(REPO, `dist/maestro${suffix}`));
  const bundle = entry ? resolve(entry) : await build(join(REPO, "dist"));
  const compiler = Deno.env.get("MAESTRO_COMPILER");
  await runDeno(
    [
      "compile",
      "--no-config",
      "--no-lock",
      "--no-check",
      // File locks are still unstable in Deno 1.
      ...(compiler ? ["--unstable-fs"] : []),
      ...(target ? ["--target", target] : []),
      V8_TUNING,
      ...PERMISSIONS,
      ...chunksIn(dirname(bundle)).flatMap((chunk) => ["--include", chunk]),
      "--output",
      binary,
      bundle,
    ],
    compiler || undefined,
    compiler ? { DENORT_BIN: compiler } : {},
  );
  // Deno 1 leaves it writable by everyone.
  if (Deno.build.os !== "windows") Deno.chmodSync(binary, 0o755);
  return binary;
}

if (import.meta.main) {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { out: text, target: text, entry: text } });
  await reporting(async () => `Compiled ${await compile(values)}`);
}
