/**
 * Git moves a checkout and leaves its submodules behind. Tests would then run on the old ones, and the next commit
 * would undo the upgrade.
 *
 * @module
 */
import { join, normalize } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { gitEntryIn } from "../../store/checkouts.ts";
import { commitOf, git, gitPaths, isAncestor, tryGit } from "../git.ts";
import { FETCH, SYNCED } from "./clone.ts";
import { removeFolder } from "./copy.ts";
import { fillSubmodules, submodulesOf } from "./prepare.ts";
import { repositoryAt } from "./repository.ts";
import { workInSubmodule } from "./unsaved.ts";

/** A submodule that a move changes. It has no `to` if the move drops it. */
interface Change {
  path: string;
  from: string;
  to?: string;
}

/**
 * Moves a checkout together with its submodules. Those in the user's own checkout stay as they are.
 *
 * The submodules go first. One that cannot move then stops the whole move, which can be tried again, and whoever
 * finishes a merge that conflicts finds them in place.
 *
 * @param within The checkout, or a folder in it.
 * @param range What the move changes, as `git diff` takes it: `HEAD...theirs` for a merge.
 * @throws {MaestroError} If work in a submodule is in the way, or its commit cannot be fetched.
 */
export async function moveWithSubmodules<Result>(
  root: string,
  repo: string,
  within: string,
  range: string,
  move: () => Promise<Result>,
): Promise<Result> {
  const { top: source } = await repositoryAt(root, repo);
  const folder = normalize(await git(root, within, ["rev-parse", "--show-toplevel"]));
  return folder === source ? move() : moveCheckout(root, source, folder, range, move);
}

async function moveCheckout<Result>(
  root: string,
  source: string,
  folder: string,
  range: string,
  move: () => Promise<Result>,
): Promise<Result> {
  for (const change of await changesIn(root, folder, range)) {
    await moveSubmodule(root, source, folder, change);
  }
  const result = await move();
  await fillSubmodules(root, source, folder);
  return result;
}

async function changesIn(root: string, folder: string, range: string): Promise<Change[]> {
  if (!(await submodulesOf(root, folder)).length) return [];
  const raw = ["diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none", range, "--"];
  const fields = await gitPaths(root, folder, raw);
  return fields.flatMap((field, index) => {
    const [, mode, from, to] = index % 2 === 0 && /^:160000 (\d+) (\w+) (\w+) /.exec(field) || [];
    return from ? [{ path: fields[index + 1], from, to: mode === "160000" ? to : undefined }] : [];
  });
}

async function moveSubmodule(root: string, source: string, folder: string, change: Change): Promise<void> {
  const { path, from, to } = change;
  const [theirs, ours] = [join(source, path), join(folder, path)];
  const head = gitEntryIn(ours) && await commitOf(root, ours, "HEAD");
  if (!head || head === to) return;
  if (!to) return emptySubmodule(root, ours);

  const refusal = (cause: string, advice: string): MaestroError =>
    new MaestroError("setup", `Cannot move the submodule ${ours} to ${to.slice(0, 10)}: ${cause}`, advice);
  if (!await fetchCommit(root, theirs, ours, to)) {
    throw refusal("its remote does not give that commit", `Fetch it into ${theirs}, and try again`);
  }
  if (head !== from && !await isAncestor(root, ours, head, to)) {
    // Where both sides have committed a change, git's own merge settles it.
    const committed = await tryGit(root, folder, ["rev-parse", `HEAD:${path}`]);
    if (head === committed.stdout || await isAncestor(root, ours, to, head)) return;
    throw refusal("it has commits of its own", `In that folder, run: git merge ${to}`);
  }
  await moveCheckout(root, theirs, ours, `HEAD..${to}`, async () => {
    const { ok, stderr } = await tryGit(root, ours, ["checkout", "-q", "--detach", to, "--"]);
    if (!ok) throw refusal(stderr, "In that folder, run: git stash --include-untracked");
  });
}

/** Git removes a dropped submodule only if its folder is empty. */
async function emptySubmodule(root: string, submodule: string): Promise<void> {
  const work = await workInSubmodule(root, submodule);
  if (work) {
    throw new MaestroError(
      "setup",
      `The new commits remove the submodule ${submodule}, which has ${work}`,
      "Save that work elsewhere, delete the folder, and try again",
    );
  }
  removeFolder(submodule);
  Deno.mkdirSync(submodule);
}

/** From the user's own copy, which needs no network or password, or else from the remote. */
async function fetchCommit(root: string, theirs: string, ours: string, commit: string): Promise<boolean> {
  const refspec = `+${commit}:${SYNCED}`;
  if (await commitOf(root, theirs, commit)) await tryGit(root, ours, [...FETCH, theirs, refspec]);
  // Not every server gives a commit by its hash.
  for (const wanted of [["--all"], ["origin", refspec]]) {
    if (!await commitOf(root, ours, commit)) await tryGit(root, ours, [...FETCH, ...wanted]);
  }
  return await commitOf(root, ours, commit) !== undefined;
}
