// Builds dist/maestro. Flags: --out FILE; --target TRIPLE for another platform; --entry FILE to reuse a bundle.
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { build } from "./build.ts";
import { compileBundle } from "./build/binary.ts";
import { reporting } from "./build/deno.ts";
import { REPO } from "./build/paths.ts";

const text = { type: "string" } as const;
const { out, target, entry } = parseArgs({ options: { out: text, target: text, entry: text } }).values;

await reporting(async () => {
  const suffix = (target ?? Deno.build.target).includes("windows") ? ".exe" : "";
  const binary = resolve(out ?? join(REPO, `dist/maestro${suffix}`));
  await compileBundle(entry ? resolve(entry) : await build(join(REPO, "dist")), binary, target);
  return `Compiled ${binary}`;
});
