/**
 * Checkouts that borrow a repository's objects and settings, and write nothing to it.
 *
 * @module
 */
import { join } from "pathe";
import { replaceFile } from "../../store/disk.ts";
import { git, gitFolders } from "../git.ts";
import { copyMissing } from "./copy.ts";

/** In a clone: where its branch stood when it last agreed with the repository. */
export const SYNCED = "refs/maestro/synced";

export const FETCH = [
  "fetch",
  "-q",
  "--no-tags",
  "--no-recurse-submodules",
  "--no-write-fetch-head",
  "--no-prune",
];

/** Makes a clone with no files yet. It has every branch and tag, since builds and tests ask for them. */
export async function makeClone(root: string, source: string, folder: string): Promise<void> {
  const [{ common }, format] = await Promise.all([
    gitFolders(root, source),
    git(root, source, ["rev-parse", "--show-object-format"]),
  ]);
  await git(root, ".", ["init", "-q", "--template=", `--object-format=${format}`, folder]);
  const own = join(folder, ".git");
  replaceFile(join(own, "objects/info/alternates"), `${common}/objects\n`);
  // Identity, filters and remotes come along. What describes the source's own files must not.
  const shared = `[include]\npath = ${JSON.stringify(`${common}/config`)}\n`;
  const unshared = '[core]\nbare = false\nsparseCheckout = false\n[lfs]\nstorage = "lfs"\n';
  const fresh = Deno.readTextFileSync(join(own, "config")).replace(/^\s*bare = false\n/m, "");
  replaceFile(join(own, "config"), fresh + shared + unshared);
  await Promise.all(["hooks", "info"].map((name) => copyMissing(root, join(common, name), join(own, name))));
  const refs = ["heads", "tags", "remotes"].map((kind) => `+refs/${kind}/*:refs/${kind}/*`);
  await git(root, folder, [...FETCH, "--update-head-ok", "--update-shallow", common, ...refs]);
}
