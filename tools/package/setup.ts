// What `npx` does with the package: put `maestro` on PATH.
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { join } from "pathe";
import { describeError } from "../../engine/base/errors.ts";
import { reporting } from "../build/deno.ts";
import { putOnPath } from "../build/put_on_path.ts";

const USAGE = "This puts the maestro command on PATH, and takes only --dir FOLDER and --script.";

function readOptions(): { dir?: string; script?: boolean } {
  try {
    return parseArgs({ options: { dir: { type: "string" }, script: { type: "boolean" } } }).values;
  } catch (cause) {
    throw new Error(`${describeError(cause).split(". ")[0]}\n${USAGE}`, { cause });
  }
}

await reporting(async () => {
  if (Deno.args.includes("--help")) return USAGE;
  // The script needs no download. But on Windows, a harness can start only a real program as its server.
  const { dir, script = Deno.build.os !== "windows" } = readOptions();
  return await putOnPath(join(fileURLToPath(import.meta.url), "../../command/main.js"), { dir, script });
});
