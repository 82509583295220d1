import { join } from "pathe";
import { runDeno } from "./deno.ts";
import { writeAtomically } from "./paths.ts";

const ENTRY = "main.js";
const CHUNK = /-[\w-]{8}\.js$/;

/** Bundles the command line into `out`, and gives the path of its entry. */
export async function bundle(out: string): Promise<string> {
  const draft = Deno.makeTempDirSync({ prefix: "maestro-bundle-" });
  // The browser platform takes each package's ES build; a CommonJS one would load `node:module` at start-up.
  const flags = ["--platform", "browser", "--external=node:*", "--code-splitting", "--minify"];
  await runDeno(["bundle", ...flags, "--outdir", draft, "cli/main.ts"]);

  const names = Array.from(Deno.readDirSync(draft), (entry) => entry.name);
  // The entry goes last, so that it never names a chunk that is not there yet.
  for (const name of [...names.filter((name) => name !== ENTRY), ENTRY]) {
    writeAtomically(join(out, name), Deno.readTextFileSync(join(draft, name)));
  }
  for (const { name } of Deno.readDirSync(out)) {
    if (CHUNK.test(name) && !names.includes(name)) Deno.removeSync(join(out, name));
  }
  Deno.removeSync(draft, { recursive: true });
  return join(out, ENTRY);
}
