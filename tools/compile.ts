// Builds dist/maestro. Flags: --out FILE; --target TRIPLE for another platform; --entry FILE to reuse a bundle.
// MAESTRO_COMPILER names another Deno to compile with, and to serve as the binary's runtime.
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { build } from "./build.ts";
import { runDeno } from "./build/deno.ts";
import { REPO } from "./build/paths.ts";

/** How far below the project root the binary can be started and still find it. */
const MOST_DEPTH = 32;

const ROOT_MARKERS = Array.from({ length: MOST_DEPTH }, (_, level) => `${"../".repeat(level + 1)}.maestro`);

/** Paths are relative to wherever the binary starts. docs/install.md explains each line. */
const PERMISSIONS = [
  `--allow-read=${[".", ...ROOT_MARKERS].join(",")}`,
  "--allow-write=.",
  "--allow-net=127.0.0.1",
  "--allow-env",
  "--allow-run",
  "--no-prompt",
];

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
      ...PERMISSIONS,
      "--output",
      binary,
      entry ? resolve(entry) : await build(join(REPO, "dist")),
    ],
    compiler || undefined,
    compiler ? { DENORT_BIN: compiler } : {},
  );
  return binary;
}

if (import.meta.main) {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { out: text, target: text, entry: text } });
  console.log(`Compiled ${await compile(values)}`);
}
