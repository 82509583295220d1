/**
 * The settings for checkouts, and the folder that each one gets.
 *
 * @module
 */
import { basename, dirname, join, relative, resolve } from "pathe";
import { digest } from "../../base/digest.ts";
import { MaestroError } from "../../base/errors.ts";
import type { Values } from "../../base/json.ts";
import { setting } from "../../run/settings.ts";
import {
  gitEntryIn,
  NESTED_CHECKOUTS,
  outermostCheckout,
  OWNER_FILE,
  sharedCheckoutsFolder,
} from "../../store/checkouts.ts";
import { replaceFile, unlessMissing } from "../../store/disk.ts";
import { exists } from "../../store/project.ts";
import { CONFIG_FILE } from "../../workflow/sources.ts";

/** A project and its config. A built-in's context is one. */
export interface CheckoutSite {
  root: string;
  config: Values;
}

/** A harness whose workers cannot write the user's `.git` installs this file, or sets this variable. */
export const CLONES_FILE = ".maestro/clone-checkouts";
export const CLONES_VARIABLE = "MAESTRO_CLONE_CHECKOUTS";

/** Where the project and its checkouts were when the last was made. It moves with the project. */
export const HOME_FILE = ".maestro/local/checkouts.json";

export function checkoutMode({ root, config }: CheckoutSite): "worktree" | "clone" | "in-place" {
  const mode = setting(config, "checkouts", "mode");
  if (mode === "worktree" || mode === "clone" || mode === "in-place") return mode;
  return Deno.env.get(CLONES_VARIABLE) || exists(join(root, CLONES_FILE)) ? "clone" : "worktree";
}

/** The absolute folder that config names for checkouts, if it does. */
export function configuredFolder({ root, config }: CheckoutSite): string | undefined {
  const named = setting(config, "checkouts", "folder");
  if (!named || typeof named !== "string") return undefined;
  const home = Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE") ?? "~";
  return resolve(root, named.replace(/^~(?=[\\/]|$)/, () => home));
}

/** The absolute folders that may hold this project's checkouts. New ones go in the first. */
export function checkoutFolders(site: CheckoutSite): string[] {
  const { root } = site;
  const configured = configuredFolder(site);
  const way = relative(dirname(outermostCheckout(root)), root);
  // Projects from all over the disk may share a configured folder, so there a name is not enough.
  const moved = configured && join(realPath(configured), `${basename(root)}.${digest(root).slice(0, 6)}`);
  return [
    ...moved ? [moved] : [],
    resolve(root, sharedCheckoutsFolder(root), way.replaceAll("/", "+")),
    join(root, NESTED_CHECKOUTS),
  ];
}

function realPath(path: string): string {
  const real = unlessMissing(() => Deno.realPathSync(path));
  return real ? resolve(real) : join(realPath(dirname(path)), basename(path));
}

/** @param repository The top of the repository, relative to the project. */
export function checkoutName(repository: string, label: string): string {
  return `${label.replace(/[^\w.-]+/g, "-").slice(-48)}-${digest(`${repository}\n${label}`).slice(0, 8)}`;
}

/** The absolute folder of the checkout of this name, if there is one. */
export function findCheckout(site: CheckoutSite, name: string): string | undefined {
  return checkoutFolders(site).map((folder) => join(folder, name)).find(gitEntryIn);
}

/** The absolute paths of the checkouts in one of the `checkoutFolders`. */
export function checkoutsIn(folder: string): string[] {
  if (Deno.permissions.querySync({ name: "read", path: folder }).state !== "granted") return [];
  return (unlessMissing(() => [...Deno.readDirSync(folder)]) ?? []).filter(({ name }) =>
    !name.startsWith(".")
  )
    .map(({ name }) => join(folder, name));
}

/** The absolute folder for a new checkout. @throws {MaestroError} If its parent cannot be written. */
export function placeForCheckout(site: CheckoutSite, name: string): string {
  return join(claimFolder(site), name);
}

/** Lets the project and the folder for its new checkouts find each other. Gives that folder. */
export function claimFolder(site: CheckoutSite): string {
  const [folder] = checkoutFolders(site);
  try {
    // No `.gitignore` may go here: linters that read those of parent folders would then check nothing.
    replaceFile(join(folder, OWNER_FILE), `${relative(folder, site.root)}\n`);
  } catch (cause) {
    throw new MaestroError(
      "setup",
      `Cannot make checkouts in ${folder}`,
      `Make it writable, or in ${CONFIG_FILE} set checkouts.folder to another or checkouts.mode to in-place`,
      { cause },
    );
  }
  replaceFile(join(site.root, HOME_FILE), JSON.stringify({ root: site.root, folder }));
  return folder;
}
