/**
 * Bringing a project's checkouts along after it was renamed or moved.
 *
 * @module
 */
import { dirname, join, relative, resolve } from "pathe";
import { isValues, tryParseJson } from "../../base/json.ts";
import { gitEntryIn, OWNER_FILE } from "../../store/checkouts.ts";
import { readText, replaceFile } from "../../store/disk.ts";
import { tryGit } from "../git.ts";
import { isPresent, moveMissing, readThroughGit } from "./copy.ts";
import { checkoutFolders, checkoutsIn, type CheckoutSite, claimFolder, HOME_FILE } from "./place.ts";
import { submodulesOf } from "./prepare.ts";

/** If the project is not where its checkouts were made, moves them to its new folder and links them to it again. */
export async function followProject(site: CheckoutSite): Promise<void> {
  const { root } = site;
  const home = tryParseJson(readText(join(root, HOME_FILE)) ?? "");
  if (!isValues(home) || home.root === root) return;
  const [oldRoot, oldFolder] = [String(home.root), String(home.folder)];
  // A copy of the project must not take the original's.
  if (await isPresent(root, join(oldRoot, HOME_FILE))) return;

  const folders = checkoutFolders(site);
  // Where a parent was moved as well, the folder came along under its old name.
  for (const from of new Set([oldFolder, resolve(root, relative(oldRoot, oldFolder))])) {
    const isOurs = await readThroughGit(root, join(from, OWNER_FILE)) === relative(oldFolder, oldRoot);
    if (isOurs && from !== folders[0]) await moveMissing(root, from, folders[0]);
  }
  for (const checkout of folders.flatMap(checkoutsIn)) await reattach(root, oldRoot, checkout);
  claimFolder(site);
}

async function reattach(root: string, oldRoot: string, checkout: string): Promise<void> {
  const current = async (path: string): Promise<string> =>
    await isPresent(root, path) ? path : resolve(root, relative(oldRoot, path));
  const entry = join(checkout, ".git");
  const alternates = join(entry, "objects/info/alternates");
  const kind = gitEntryIn(checkout);
  if (kind === "file") {
    const own = /^gitdir: (.*\/worktrees\/[^/\n]+)$/m.exec(readText(entry) ?? "")?.[1];
    if (!own) return;
    const common = await current(resolve(checkout, own, "../.."));
    // One that git cannot repair says so when it is next used.
    if (!(await tryGit(root, common, ["worktree", "repair", checkout])).ok) return;
  } else if (kind === "folder" && readText(alternates)) {
    const old = dirname(readText(alternates)!.trim());
    const common = await current(old);
    const included = (folder: string): string => JSON.stringify(`${folder}/config`);
    replaceFile(alternates, `${common}/objects\n`);
    const config = join(entry, "config");
    replaceFile(config, readText(config)!.replace(included(old), () => included(common)));
  } else return;
  for (const { path } of await submodulesOf(root, checkout)) {
    await reattach(root, oldRoot, join(checkout, path));
  }
}
