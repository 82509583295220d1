// Turns the files that Maestro carries into modules, so that every form of it holds them alike.
import { existsSync } from "node:fs";
import { deflateSync, strFromU8, strToU8 } from "fflate";
import { join } from "pathe";
import { rolldown } from "rolldown";
import { normalizeText } from "../../engine/base/text.ts";
import { REPO, writeAtomically } from "./paths.ts";

const PACK_FOLDERS = ["schemas", "skills", "workflows"];

function* filesUnder(folder: string): Generator<string> {
  if (!existsSync(join(REPO, folder))) return;
  for (const entry of Deno.readDirSync(join(REPO, folder))) {
    if (entry.name.startsWith(".") || entry.name.endsWith(".ts")) continue;
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory) yield* filesUnder(path);
    else yield path;
  }
}

/** The value is deflated, since a binary may checksum all the code that it holds each time that it starts. */
function writeModule(name: string, type: string, value: unknown): void {
  const packed = btoa(strFromU8(deflateSync(strToU8(JSON.stringify(value))), true));
  const lines = [
    "// Written by tools/build.ts.",
    'import { inflateSync, strFromU8, strToU8 } from "fflate";',
    `const PACKED = "${packed}";`,
    `const value: ${type} = JSON.parse(strFromU8(inflateSync(strToU8(atob(PACKED), true))));`,
    "export default value;\n",
  ];
  writeAtomically(join(REPO, "generated", name), lines.join("\n"));
}

/** Writes `generated/pack.ts`: the text of every skill, role, workflow and schema, by its path in the checkout. */
export function generatePack(): void {
  const paths = PACK_FOLDERS.flatMap((folder) => [...filesUnder(folder)]).sort();
  const entries = paths.map((path) => [path, normalizeText(Deno.readTextFileSync(join(REPO, path)))]);
  writeModule("pack.ts", "Record<string, string>", Object.fromEntries(entries));
}

const PLUGINS = {
  "claude_plugin.ts": "cli/harnesses/claude-code/plugin/register.ts",
  "opencode_plugin.ts": "cli/harnesses/opencode/plugin/main.ts",
};

/** Writes each harness's plugin to `generated/` as one file, left readable for whoever must trust it. */
export async function generatePlugin(): Promise<void> {
  const heading = "/* eslint-disable */\n// deno-lint-ignore-file\n// Written by `maestro install`.\n";
  for (const [name, entry] of Object.entries(PLUGINS)) {
    await using build = await rolldown({ input: join(REPO, entry), cwd: REPO, external: /^node:/ });
    const { output: [{ code }] } = await build.generate();
    writeModule(name, "string", heading + code);
  }
}

/** Writes `generated/page.ts`: the builder's HTML. With `reuse`, the last one stays, or else an empty one. */
export async function generatePage(reuse: boolean): Promise<void> {
  if (reuse && existsSync(join(REPO, "generated/page.ts"))) return;
  writeModule("page.ts", "string", reuse ? "" : await (await import("../build_page.ts")).buildPage());
}
