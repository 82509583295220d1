import { fileURLToPath } from "node:url";
import { dirname, join } from "pathe";

/** The checkout that holds these tools. */
export const REPO: string = join(fileURLToPath(import.meta.url), "../../..");

/** Replaces a file in one step, so that a build running beside this one never reads half of it. */
export function writeAtomically(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${Deno.pid}.tmp`;
  Deno.writeTextFileSync(draft, text);
  Deno.renameSync(draft, path);
}

/** The paths of the files that a bundle's entry loads on demand. */
export function chunksIn(folder: string): string[] {
  return Array.from(Deno.readDirSync(folder), ({ name }) => join(folder, name))
    .filter((path) => /-[\w-]{8}\.js$/.test(path));
}
