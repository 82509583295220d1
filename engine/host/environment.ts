import { isAbsolute, normalize, relative } from "pathe";

// The page loads this file too, through `pack.ts`.
export const WINDOWS = globalThis.Deno?.build.os === "windows";

/** What a program needs in order to start, and nothing that could be a credential. */
const BASICS =
  /^(?:PATH|PATHEXT|TMPDIR|TEMP|TMP|LANG|LC_\w+|TZ|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PROGRAMFILES|MAESTRO_SKILL_CHAIN)$/i;

/** The part of Maestro's environment that a skill's script gets. */
export function reducedEnvironment(): Record<string, string> {
  return Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => BASICS.test(name)));
}

/** Whether `path` is `folder` or lies in it. Both are absolute. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith("../") && !isAbsolute(way);
}

/**
 * PATH for the tools that Maestro itself relies on. It leaves out the project's own folders, such as
 * `node_modules/.bin`, where a sandboxed step could have left a program of the same name.
 */
export function toolPath(root: string): string {
  const separator = WINDOWS ? ";" : ":";
  return (Deno.env.get("PATH") ?? "").split(separator)
    .filter((folder) => isAbsolute(folder) && !isWithin(root, normalize(folder)))
    .join(separator);
}

/** The output of a system tool; empty where it is not installed. */
export async function toolOutput(root: string, program: string, args: string[]): Promise<string> {
  try {
    const { stdout } = await new Deno.Command(program, { args, env: { PATH: toolPath(root) } }).output();
    return new TextDecoder().decode(stdout);
  } catch {
    return "";
  }
}
