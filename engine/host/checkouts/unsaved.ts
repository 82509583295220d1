import { join } from "pathe";
import { someOf } from "../../base/text.ts";
import { gitEntryIn } from "../../store/checkouts.ts";
import { commitOf, git, gitPaths, NO_FILE } from "../git.ts";
import { SYNCED } from "./clone.ts";
import { includedFiles } from "./included_files.ts";
import { submodulesOf } from "./prepare.ts";
import { setupFiles } from "./setup_files.ts";

/** What systems and editors drop anywhere, and people therefore ignore for themselves. */
const LITTER = /(?:^|\/)(?:\.DS_Store$|Thumbs\.db$|\.idea\/|\.\w+\/settings\.local\.json$)/;

export const UNPUSHED = "a stash or commits that are not pushed";

/** Every flag here overrides a setting that could hide a change. */
export const STATUS = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none"];

/**
 * The paths in one of Maestro's checkouts that hold work which is not committed. Only the repository's own
 * rules can ignore a file: a user's personal ones would let it be lost.
 *
 * @param source The absolute top of the user's checkout.
 */
export async function unsavedIn(root: string, source: string, folder: string): Promise<string[]> {
  const status = ["-c", `core.excludesFile=${NO_FILE}`, ...STATUS, "--untracked-files=all"];
  const lines = await gitPaths(root, folder, status);
  const copied = new Set(
    lines.some((line) => line.startsWith("??"))
      ? [...await includedFiles(root, source), ...await setupFiles(root, folder)]
      : [],
  );
  return lines.filter((line) =>
    !line.startsWith("??") || !(LITTER.test(line.slice(3)) || copied.has(line.slice(3)))
  )
    .map((line) => line.slice(3));
}

/** The submodules of a checkout, at any depth, that hold a stash or commits which exist nowhere else. */
export async function unpushedSubmodules(root: string, folder: string): Promise<string[]> {
  const found: string[] = [];
  for (const { path } of await submodulesOf(root, folder)) {
    const inner = join(folder, path);
    if (!gitEntryIn(inner)) continue;
    if (await hasOwnCommits(root, inner)) found.push(path);
    found.push(...(await unpushedSubmodules(root, inner)).map((nested) => `${path}/${nested}`));
  }
  return found;
}

/** What would be lost with a submodule's folder, if anything. */
export async function workInSubmodule(root: string, submodule: string): Promise<string | undefined> {
  const changes = await unsavedIn(root, submodule, submodule);
  if (changes.length) return `uncommitted changes (${someOf(changes)})`;
  const holds = await hasOwnCommits(root, submodule) || (await unpushedSubmodules(root, submodule)).length;
  return holds ? UNPUSHED : undefined;
}

async function hasOwnCommits(root: string, submodule: string): Promise<boolean> {
  const borrowed = await commitOf(root, submodule, SYNCED) ? [SYNCED] : [];
  const here = ["HEAD", "--branches", "--glob=refs/stash*"];
  const elsewhere = ["--not", "--remotes", "--tags", "--alternate-refs", ...borrowed];
  return await git(root, submodule, ["rev-list", "-1", ...here, ...elsewhere]) !== "";
}
