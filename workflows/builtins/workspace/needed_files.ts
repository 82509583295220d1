// Ignored files that a fresh checkout would miss.
import { join } from "pathe";
import { type BuiltinContext, INCLUDE_FILE, includedFiles, tryGit } from "../../../engine/pack.ts";
import type { Repo } from "./repos.ts";

/** Settings that people keep out of git, less those for production, which no test should have. */
const SETTINGS =
  /(?:^|\/)(?!.*(?:prod|staging|live))(?:\.env(?:\.[\w.-]+)?|\.dev\.vars|\.npmrc|local\.properties|local_settings\.py|(?:database|secrets)\.yml|master\.key|appsettings\.\w+\.json|google-services\.json|[\w-]+\.local\.(?:json|ya?ml|toml|[jt]s))$/;

/** The ignored files that look needed and that `.worktreeinclude` does not name, as paths from the repository. */
export async function neededFiles({ root }: BuiltinContext, { path }: Repo): Promise<string[]> {
  const ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const found = (await tryGit(root, path, ignored)).stdout.split("\0")
    .filter((file) => SETTINGS.test(file) && !/(?:^|\/)\.[^/]+\//.test(file));
  if (!found.length) return [];
  const [top, prefix = ""] = (await tryGit(root, path, ["rev-parse", "--show-toplevel", "--show-prefix"]))
    .stdout.split("\n");
  const included = new Set(await includedFiles(root, top));
  return found.filter((file) => !included.has(prefix + file));
}

export function includeFiles({ files }: BuiltinContext, { path }: Repo, names: string[]): void {
  const list = join(path, INCLUDE_FILE);
  const saved = files.read(list) ?? "";
  const lines = saved.split("\n").filter((line, index, all) => line || index < all.length - 1);
  const added = names.map((name) => `/${name.replace(/^\.?\//, "")}`).filter((line) => !lines.includes(line));
  if (added.length) files.write(list, `${[...lines, ...added].join("\n")}\n`);
}
