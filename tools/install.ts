// Puts `maestro` on PATH. Flags: --dir FOLDER for a place of your choice; --entry FILE to reuse a bundle;
// --script for a small script that runs on this Deno, in place of the binary.
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { build } from "./build.ts";
import { reporting } from "./build/deno.ts";
import { REPO } from "./build/paths.ts";
import { putOnPath } from "./build/put_on_path.ts";

const { entry, ...options } = parseArgs({
  options: { dir: { type: "string" }, entry: { type: "string" }, script: { type: "boolean" } },
}).values;
await reporting(async () => putOnPath(entry ? resolve(entry) : await build(join(REPO, "dist")), options));
