import { dirname } from "pathe";
import { runDeno } from "./deno.ts";
import { chunksIn } from "./paths.ts";
import { PERMISSIONS } from "./permissions.ts";
import { V8_TUNING } from "./tuning.ts";

/** Compiles a bundle. MAESTRO_COMPILER names another Deno to compile with, and to serve as the binary's runtime. */
export async function compileBundle(bundle: string, binary: string, target?: string): Promise<void> {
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
}
