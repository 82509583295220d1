/**
 * A checkout of one commit that exists for one script, so that what the script finds is about that commit alone.
 *
 * @module
 */
import { isAbsolute, join, normalize, relative } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { isWithin, WINDOWS } from "../environment.ts";
import { commitOf, gitPaths } from "../git.ts";
import { makeClone } from "./clone.ts";
import { removeFolder } from "./copy.ts";
import { checkoutMode, checkoutName, type CheckoutSite, placeForCheckout } from "./place.ts";
import { fillCheckout } from "./prepare.ts";
import type { Repository } from "./repository.ts";
import { STATUS } from "./unsaved.ts";

/** How the names of these checkouts end. They never hold work. */
export const SINGLE_USE = /\.once-[0-9a-f]{8}$/;

/**
 * Gives the absolute folder. It is a clone, so that no install script can change the user's git settings.
 *
 * @param label Tells it from any other that may be in use at the same time.
 * @throws {MaestroError} If there is no such commit, or it cannot be checked out.
 */
export async function checkOutOnce(
  site: CheckoutSite,
  { repo, top }: Repository,
  name: string,
  label: string,
): Promise<string> {
  const { root } = site;
  const commit = await commitOf(root, repo, name);
  if (!commit) {
    const advice = "Push it first from the clone that has it, and fetch it here";
    throw new MaestroError("setup", `"${repo}" has no commit "${name}"`, advice);
  }
  if (checkoutMode(site) === "in-place" && commit === await commitOf(root, repo, "HEAD")) return top;
  const folder = placeForCheckout(site, checkoutName(relative(root, top), `${label}.once`));
  removeFolder(folder);
  await makeClone(root, top, folder);
  await fillCheckout(root, top, folder, ["--detach", commit]);
  return folder;
}

/** The tracked files that differ from the commit. */
export async function editedIn(root: string, folder: string): Promise<string[]> {
  const lines = await gitPaths(root, folder, [...STATUS, "--untracked-files=no"]);
  return lines.map((line) => line.slice(3)).filter((path) =>
    !/(?:^|\/)(?:\.maestro\/|maestro\.config\.yaml$)/.test(path)
  );
}

/**
 * The variables that lead into the user's checkout, such as an active virtual environment's, turned to lead into
 * `folder` instead.
 */
export function redirectedEnvironment(top: string, folder: string): Record<string, string> {
  const { HOME = "/", ...variables } = Deno.env.toObject();
  // A home folder that is a repository holds the user's tools too.
  if (isWithin(top, normalize(HOME))) return {};
  const separator = WINDOWS ? ";" : ":";
  const redirect = (path: string): string =>
    isAbsolute(path) && isWithin(top, normalize(path)) ? join(folder, relative(top, path)) : path;
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => {
      const redirected = value.split(separator).map(redirect).join(separator);
      return redirected === value || /^(?:MAESTRO_|TMPDIR$|TE?MP$)/.test(name) ? [] : [[name, redirected]];
    }),
  );
}
