/**
 * What becomes of a run's branches when it is forked or starts over.
 *
 * @module
 */
import { relative } from "pathe";
import { MaestroError } from "../../base/errors.ts";
import { isValues, type Json, mapValues, own } from "../../base/json.ts";
import { checkoutMode, type CheckoutSite } from "../../host/checkouts/place.ts";
import { repositoryAt } from "../../host/checkouts/repository.ts";
import {
  ensureWorktree,
  findWorktree,
  removeWorktree,
  renameCheckout,
  worktreeName,
} from "../../host/checkouts/worktree.ts";
import { commitOf, git, tryGit } from "../../host/git.ts";
import { childRunsIn } from "../../run/history/report.ts";
import type { State } from "../../run/state.ts";
import { type BranchUse, branchUseOf, withSlug } from "../../run/tasks/isolation.ts";
import { Driver } from "../../runtime/driver.ts";
import { branchUses, checkoutSiteOf } from "../../runtime/isolated_steps.ts";
import { readHistory } from "../../store/journal.ts";

function distinct<T extends BranchUse>(uses: T[]): T[] {
  return [...new Map(uses.map((use) => [`${use.repo}\n${use.branch}`, use])).values()];
}

/**
 * Gives a fork its own branches, each where the source's stood at `past`, and its state as it then reads.
 *
 * @throws {MaestroError} If this clone lacks one of the source's, or the new name is taken.
 */
export async function forkBranches(source: Driver, past: State, slug: string): Promise<State> {
  const { project, project: { root } } = source;
  const site = await checkoutSiteOf(project);
  const uses = branchUses(await source.journal());
  const sofar = [
    ...uses.filter(({ seq }) => seq <= past.seq),
    ...Object.values(past.steps).flatMap((entry) => branchUseOf(entry) ?? []),
  ];
  const names: Record<string, string> = {};
  const paths = new Map<string, string>();
  for (const { repo, branch, base } of distinct(sofar)) {
    const name = names[branch] = withSlug(branch, source.slug, slug) ?? `${branch}-${slug}`;
    const same = (use: BranchUse): boolean => use.repo === repo && use.branch === branch;
    const repository = await repositoryAt(root, repo);
    await findWorktree(site, repository, branch);
    const next = uses.find((use) => same(use) && use.seq > past.seq && use.tip);
    const tip = await commitOf(root, repo, next?.tip ?? `refs/heads/${branch}`);
    if (!tip) {
      const advice = "Push it first from the clone that has it, and make a local branch of it here";
      throw new MaestroError(
        "setup",
        `Cannot fork: this clone of "${repo}" lacks the branch ${branch}`,
        advice,
      );
    }
    if (await commitOf(root, repo, `refs/heads/${name}`)) {
      throw new MaestroError(
        "setup",
        `"${repo}" already has a branch ${name}`,
        "Choose another name for --as",
      );
    }
    await git(root, repo, ["branch", "--no-track", name, tip]);
    // Work in place moves to the branch when a step needs it.
    if (checkoutMode(site) === "in-place") continue;
    const made = await project.exclusive(
      "worktrees",
      () => ensureWorktree(site, { repo, branch: name, base }),
    );
    const old = worktreeName(root, repository, branch);
    for (const { path } of sofar.filter((use) => same(use) && use.path.includes(old))) {
      paths.set(path.slice(0, path.indexOf(old) + old.length), made.path);
    }
  }
  const renamed = (value: Json, key = ""): Json => {
    if (Array.isArray(value)) return value.map((item) => renamed(item));
    if (isValues(value)) return mapValues(value, renamed);
    if (typeof value !== "string") return value;
    if (key === "branch") return own(names, value) ?? value;
    return [...paths].reduce((text, [from, to]) => text.replaceAll(from, to), value);
  };
  const state = renamed(past as unknown as Json) as unknown as State;
  const inherited = mapValues(past.run.forked ?? {}, (branch) => own(names, branch) ?? branch);
  return { ...state, run: { ...state.run, forked: { ...inherited, ...names } } };
}

/** Frees the names of the branches that a run made. Gives a line for each that held work, and so is kept. */
export async function setBranchesAside(driver: Driver): Promise<string[]> {
  const uses = distinct((await usesWithChildren(driver)).filter(({ made }) => made));
  if (!uses.length) return [];
  const site = await checkoutSiteOf(driver.project);
  const lines: string[] = [];
  for (const use of uses) {
    const name = await driver.project.exclusive("worktrees", () => setAside(site, use));
    if (name) lines.push(`The earlier work on ${use.branch} is kept on ${name}`);
  }
  return lines;
}

async function usesWithChildren(driver: Driver): Promise<BranchUse[]> {
  const history = readHistory(driver.ledger);
  const uses: BranchUse[] = branchUses(history);
  for (const { slug } of childRunsIn(history)) {
    const child = new Driver(driver.project, slug);
    const isOurs = child.exists() &&
      await child.read(({ state }) => state.parent?.slug === driver.slug).catch(() => false);
    if (isOurs) uses.push(...await usesWithChildren(child));
  }
  return uses;
}

async function setAside(site: CheckoutSite, { repo, branch, base }: BranchUse): Promise<string | undefined> {
  const { root } = site;
  if (!await commitOf(root, repo, `refs/heads/${branch}`)) return undefined;
  await removeWorktree(site, repo, branch);
  const repository = await repositoryAt(root, repo);
  const folder = await findWorktree(site, repository, branch);
  if (await git(root, repo, ["branch", "--show-current"]) === branch) {
    // The new run starts from HEAD, which must not be the old work.
    const atBase = ["for-each-ref", "--format=%(refname:short)", `--points-at=${base}`, "refs/heads"];
    const home = (await git(root, repo, atBase)).split("\n").find((name) => name && name !== branch);
    await git(root, repo, ["switch", "-q", ...home ? [home] : ["--detach", base]]);
  }
  const isEmpty = !folder && await commitOf(root, repo, `refs/heads/${branch}`) === base;
  if (isEmpty && (await tryGit(root, repo, ["branch", "-D", branch])).ok) return undefined;

  let count = 1;
  while (await commitOf(root, repo, `refs/heads/${branch}-old-${count}`)) count++;
  const name = `${branch}-old-${count}`;
  await git(root, repo, ["branch", "-m", branch, name]);
  await tryGit(root, repo, ["branch", "--unset-upstream", name]);
  if (!folder) return name;
  const moved = await renameCheckout(root, repository, folder, name);
  return `${name}, and what was not committed in ${relative(root, moved)}`;
}
