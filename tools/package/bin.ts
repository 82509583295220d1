#!/usr/bin/env node
// All of the package that runs on Node: it finds the Deno that npm installed, and has that put Maestro on PATH.
// The package has no `maestro` of its own, since Node's start-up would then be paid by every hook.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const { platform, arch } = process;
const program = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}/deno${
  platform === "win32" ? ".exe" : ""
}`;
const fromDeno = createRequire(createRequire(import.meta.url).resolve("deno/package.json"));
const deno = fromDeno.resolve.paths(program)!.map((folder) => join(folder, program)).find(existsSync);

const setup = fileURLToPath(new URL("setup.js", import.meta.url));
const args = ["run", "-A", "--no-config", "--no-lock", setup, ...process.argv.slice(2)];
const status = deno ? spawnSync(deno, args, { stdio: "inherit" }).status : null;
if (status === null) {
  console.error(`Cannot start Deno for ${platform} on ${arch}`);
  console.error("Install with optional dependencies. Linux needs glibc; on Alpine, build from a clone.");
}
process.exit(status ?? 1);
