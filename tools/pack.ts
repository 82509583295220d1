// Builds the npm package, and needs npm. Flags: --out FOLDER for the tarball (dist); --entry FILE to reuse a bundle.
import { execSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { basename, dirname, join, resolve } from "pathe";
import manifest from "../deno.json" with { type: "json" };
import { build } from "./build.ts";
import { reporting, runDeno } from "./build/deno.ts";
import { chunksIn, REPO } from "./build/paths.ts";
import { writeDeclarations } from "./package/declarations.ts";

/** The release of Deno that the tests run on. */
const DENO_VERSION = "2.9.6";

const REPOSITORY = Deno.env.get("GITHUB_REPOSITORY");

const PACKAGE = {
  name: manifest.name,
  version: manifest.version,
  description: "A deterministic workflow engine for coding agents",
  license: manifest.license,
  // npm's provenance needs it.
  repository: REPOSITORY && `github:${REPOSITORY}`,
  type: "module",
  bin: { "maestro-setup": "setup/bin.js" },
  exports: { ".": { types: "./types/mod.d.ts", default: "./library/mod.js" } },
  engines: { node: ">=18" },
};

async function assemble(folder: string, entry: string): Promise<void> {
  for (const path of [entry, ...chunksIn(dirname(entry))]) {
    cpSync(path, join(folder, "command", basename(path)));
  }
  for (const name of ["LICENSE", "README.md"]) cpSync(join(REPO, name), join(folder, name));
  const dependencies = { deno: DENO_VERSION, ...await writeDeclarations(join(folder, "types")) };
  Deno.writeTextFileSync(join(folder, "package.json"), JSON.stringify({ ...PACKAGE, dependencies }, null, 2));
  await runDeno([
    "bundle",
    "--minify",
    "--outdir",
    join(folder, "setup"),
    "tools/package/bin.ts",
    "tools/package/setup.ts",
  ]);
  await runDeno(["bundle", "--code-splitting", "--minify", "--outdir", join(folder, "library"), "mod.ts"]);
}

const { values } = parseArgs({ options: { out: { type: "string" }, entry: { type: "string" } } });

await reporting(async () => {
  const folder = Deno.makeTempDirSync({ prefix: "maestro-package-" });
  try {
    await assemble(folder, values.entry ? resolve(values.entry) : await build(join(REPO, "dist")));
    const name = execSync("npm pack --silent", { cwd: folder, encoding: "utf8" }).trim();
    const tarball = resolve(values.out ?? join(REPO, "dist"), name);
    cpSync(join(folder, name), tarball);
    return `Packed ${tarball}`;
  } finally {
    rmSync(folder, { recursive: true });
  }
});
