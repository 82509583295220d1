// Builds dist/main.js. Flags: --out DIR for another place; --skip-page to reuse the last builder page.
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { bundle } from "./build/bundle.ts";
import { reporting } from "./build/deno.ts";
import { generatePack, generatePage, generatePlugin } from "./build/generate.ts";
import { REPO } from "./build/paths.ts";

/** Generates the embedded modules, bundles the command line into `out` and gives the path of its entry. */
export async function build(out: string, skipPage = false): Promise<string> {
  generatePack();
  await generatePlugin();
  await generatePage(skipPage);
  return await bundle(out);
}

if (import.meta.main) {
  const { values } = parseArgs({ options: { out: { type: "string" }, "skip-page": { type: "boolean" } } });
  const out = resolve(values.out ?? join(REPO, "dist"));
  await reporting(async () => `Built ${await build(out, values["skip-page"])}`);
}
