// The library's types. `deno bundle --declaration` would make one file of them, but leaves imports in it dangling.
import { fileURLToPath } from "node:url";
import { dirname, join, relative } from "pathe";
import manifest from "../../deno.json" with { type: "json" };
import { runDeno } from "../build/deno.ts";
import { REPO, writeAtomically } from "../build/paths.ts";

const CODE_LINE = /^(?!\s*\/?\*).*/gm;
const SPECIFIER = /(?<=\bfrom "|\bimport\(")[^"]+/g;
const ORIGIN = /^\/\/\/ <amd-module .*\n/m;

/** Writes `mod.d.ts` and the declarations that it leads to. Gives the packages that they name, with versions. */
export async function writeDeclarations(folder: string): Promise<Record<string, string>> {
  const draft = Deno.makeTempDirSync({ prefix: "maestro-types-" });
  try {
    const { modules }: { modules: { specifier: string }[] } = JSON.parse(
      await runDeno(["info", "--json", "mod.ts"]),
    );
    const sources = modules.filter(({ specifier }) => /^file:.*\.ts$/.test(specifier))
      .map(({ specifier }) => relative(REPO, fileURLToPath(specifier)));
    await runDeno([
      "transpile",
      "--declaration",
      "--outdir",
      draft,
      "tools/package/node_types.ts",
      ...sources,
    ]);

    const dependencies: Record<string, string> = {};
    const reached = new Set(["mod.ts"]);
    for (const source of reached) {
      const relink = (specifier: string): string => {
        if (specifier.endsWith(".ts")) {
          const target = specifier.startsWith("file:")
            ? relative(REPO, fileURLToPath(specifier))
            : join(dirname(source), specifier);
          reached.add(target);
          return `./${relative(`/${dirname(source)}`, `/${target}`)}`.replace(/\.ts$/, ".js");
        }
        const pinned = Object.entries(manifest.imports).find(([name]) => name === specifier)?.[1];
        if (!pinned) throw new Error(`Cannot declare ${source}: "${specifier}" is not in deno.json`);
        dependencies[specifier] = pinned.split("@").at(-1)!;
        return specifier;
      };
      const name = source.replace(/\.ts$/, ".d.ts");
      const text = Deno.readTextFileSync(join(draft, name)).replace(ORIGIN, "");
      writeAtomically(join(folder, name), text.replace(CODE_LINE, (line) => line.replace(SPECIFIER, relink)));
    }
    return dependencies;
  } finally {
    Deno.removeSync(draft, { recursive: true });
  }
}
