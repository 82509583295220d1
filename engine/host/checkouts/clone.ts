/**
 * Checkouts that borrow a repository's objects and settings, and write nothing to it.
 *
 * @module
 */
import { join } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { replaceFile } from "../../store/disk.ts";
import { commitOf, git, gitFolders, isAncestor, tryGit } from "../git.ts";
import { copyMissing } from "./copy.ts";

/** In a clone: where its branch stood when it last agreed with the repository. */
export const SYNCED = "refs/maestro/synced";

const FETCH = ["fetch", "-q", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-prune"];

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

/**
 * Brings a clone's commits into the repository's branch, or those that a person added there into the clone.
 *
 * @throws {MaestroError} If both have moved, or git refuses.
 */
export async function syncClone(root: string, repo: string, folder: string, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const [inRepository, inClone, synced] = await Promise.all([
    commitOf(root, repo, ref),
    commitOf(root, folder, ref),
    commitOf(root, folder, SYNCED),
  ]);
  if (!inClone || (inClone === inRepository && inClone === synced)) return;
  if (inRepository && inClone === synced) {
    await git(root, folder, ["checkout", "-q", "-B", branch, inRepository]);
  } else if (
    !inRepository || inRepository === synced || await isAncestor(root, folder, inRepository, inClone)
  ) {
    const fetched = await tryGit(root, repo, [...FETCH, folder, `+${ref}:${ref}`]);
    if (!fetched.ok) {
      const advice = `If ${branch} is checked out in "${repo}", switch to another branch`;
      throw new MaestroError("setup", `Cannot take the commits in ${folder}: ${fetched.stderr}`, advice);
    }
    const { common } = await gitFolders(root, repo);
    await copyMissing(root, join(folder, ".git/lfs/objects"), join(common, "lfs/objects"));
  } else {
    throw new MaestroError(
      "transition",
      `${branch} has new commits both in "${repo}" and in the checkout ${folder}`,
      `In that checkout, run: git merge ${inRepository}`,
    );
  }
  await git(root, folder, ["update-ref", SYNCED, ref]);
}
