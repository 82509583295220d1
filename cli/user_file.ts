import { resolve } from "pathe";
import { MAX_TEXT_SIZE } from "../engine/store/files.ts";
import { describeError, MaestroError } from "../engine/base/errors.ts";
import type { Call } from "../engine/runtime/command.ts";

/** The bytes of a file that the user named, which may be outside the project; `-` is stdin. */
export async function readUserFile(
  { project, cwd }: Pick<Call, "project" | "cwd">,
  path: string,
): Promise<Uint8Array> {
  try {
    if (path === "-") return new Uint8Array(await new Response(Deno.stdin.readable).arrayBuffer());
    const named = resolve(cwd, path);
    // Deno's permissions follow a link out of the project, and none into it.
    const absolute = named.startsWith(`${project.root}/`)
      ? project.files.confine(named)
      : project.files.locate(named) ?? named;
    if (Deno.statSync(absolute).size > MAX_TEXT_SIZE) {
      throw new Error(`it is over ${MAX_TEXT_SIZE / 2 ** 20} MB`);
    }
    return Deno.readFileSync(absolute);
  } catch (cause) {
    const reason = describeError(cause).replace(/ \(os error.*/s, "").replace(
      /^Requires read access.*/s,
      "it is outside the project",
    );
    throw new MaestroError(
      "usage",
      `Cannot read ${path}: ${reason}`,
      "Name a file in the project, or - for stdin",
      { cause },
    );
  }
}
