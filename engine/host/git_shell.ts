import { join } from "pathe";
import { WINDOWS } from "./environment.ts";
import { git } from "./git.ts";
import type { ProcessRequest } from "./process.ts";

/**
 * The same request for the `sh` that git itself uses. Windows has none on PATH, but every Git for Windows brings
 * one, with the usual tools. So a team's commands mean the same on all its machines.
 */
export async function withGitShell(request: ProcessRequest): Promise<ProcessRequest> {
  // Such as C:/Program Files/Git/mingw64/libexec/git-core.
  const helpers = await git(request.root, ".", ["--exec-path"]).catch(() => "");
  if (!helpers) return request;
  const tools = join(helpers, "../../../usr/bin");
  const path = request.env?.PATH ?? Deno.env.get("PATH");
  // First, as in Git Bash: Windows has a `find` and a `sort` of its own.
  const PATH = [tools, ...path ? [path] : []].join(WINDOWS ? ";" : ":");
  return { ...request, argv: [join(tools, "sh"), ...request.argv.slice(1)], env: { ...request.env, PATH } };
}
