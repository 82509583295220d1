/**
 * Giving isolated steps their checkouts.
 *
 * @module
 */
import { relative, resolve } from "pathe";
import { describeError, MaestroError } from "../base/errors.ts";
import { removeFolder } from "../host/checkouts/copy.ts";
import type { CheckoutSite } from "../host/checkouts/place.ts";
import { repositoryAt } from "../host/checkouts/repository.ts";
import { settingUp } from "../host/checkouts/setup_files.ts";
import { checkOutOnce, editedIn, redirectedEnvironment } from "../host/checkouts/single_use.ts";
import { ensureWorktree, findWorktree, followBranch } from "../host/checkouts/worktree.ts";
import { commitOf, isAncestor } from "../host/git.ts";
import type { JournalRecord } from "../run/change.ts";
import type { Exited, Failed, RunEvent } from "../run/events.ts";
import { lineageOf } from "../run/history/lineage.ts";
import { locate } from "../run/scope.ts";
import type { Worktree } from "../run/state.ts";
import { type BranchUse, branchUseOf, type Isolation, isolationOf } from "../run/tasks/isolation.ts";
import { type Launch, launchOf } from "../run/tasks/launch.ts";
import type { Project } from "../store/project.ts";
import type { Driver } from "./driver.ts";

/** A large repository takes its time, and whoever waits for it loses nothing by waiting. */
const WAIT_SECONDS = 3600;

export async function checkoutSiteOf(project: Project): Promise<CheckoutSite> {
  return { root: project.root, config: await project.config() };
}

/** Each use of a branch since the run last started, in order. The state would miss those that a loop cleared. */
export function branchUses(records: JournalRecord[]): (BranchUse & { seq: number })[] {
  return lineageOf(records).flatMap(({ seq, state, change }) =>
    Object.values(state?.steps ?? change?.steps ?? {}).flatMap((entry) => {
      const use = branchUseOf(entry);
      return use ? [{ ...use, seq }] : [];
    })
  );
}

/**
 * Brings the branches of a run and its children up to what other clones have made of them. A branch that this clone
 * does not have is left for the step that needs it.
 *
 * @throws {MaestroError} If a branch here lacks work that the run has recorded, and cannot be brought up to it.
 */
export async function followBranches(driver: Driver): Promise<void> {
  const { project, project: { root } } = driver;
  const latest = new Map<string, BranchUse>();
  const records = await driver.journal();
  const hasGoneBack = lineageOf(records).length < records.length;
  for (const use of branchUses(records)) {
    const key = `${resolve(root, use.repo)}\0${use.branch}`;
    latest.set(key, { ...use, tip: use.tip ?? latest.get(key)?.tip });
  }
  for (const { repo, branch, tip } of latest.values()) {
    if (project.files.kind(repo) === "missing" || !await commitOf(root, repo, `refs/heads/${branch}`)) {
      continue;
    }
    // What a remote has beyond the recorded work may then be work that the run gave up.
    if (hasGoneBack && (!tip || await isAncestor(root, repo, tip, `refs/heads/${branch}`))) continue;
    const [site, repository] = await Promise.all([checkoutSiteOf(project), repositoryAt(root, repo)]);
    await project.exclusive("worktrees", () => followBranch(site, repository, branch, tip), WAIT_SECONDS);
    if (!tip || await commitOf(root, repo, tip)) continue;
    throw new MaestroError(
      "setup",
      `This run has work on the branch ${branch} (${tip.slice(0, 10)}), which this clone of "${repo}" lacks`,
      "Push it from the clone that has it, fetch it here, and try again. " +
        `To go on without that work: maestro next --slug ${driver.slug}`,
    );
  }
  for (const child of await driver.children()) {
    if (await child.read(({ state }) => state.run.status === "running")) await followBranches(child);
  }
}

/** Makes the checkouts of isolated steps. A step whose checkout cannot be made fails. */
export async function makeWorktrees(driver: Driver, steps: string[]): Promise<void> {
  const requests = await driver.read((run) =>
    steps.filter((step) => run.cursors.has(step)).map((step) => ({
      step,
      token: run.entry(step)!.token!,
      isolation: isolationOf(run, locate(run, step))!,
    }))
  );
  const uses = branchUses(await driver.journal());
  const events: RunEvent[] = [];
  for (const { step, token, isolation } of requests) {
    try {
      events.push({
        type: "worktree",
        step,
        owner: isolation.owner,
        worktree: await worktreeFor(driver, isolation, uses),
      });
    } catch (error) {
      events.push(failure({ step, token }, error));
    }
  }
  await driver.sendIfCurrent(events);
}

async function worktreeFor({ project }: Driver, isolation: Isolation, uses: BranchUse[]): Promise<Worktree> {
  const { repo, branch } = isolation;
  const own = uses.filter((use) =>
    use.branch === branch && resolve(project.root, use.repo) === resolve(project.root, repo)
  );
  const earlier = own.at(-1);
  const site = await checkoutSiteOf(project);
  const make = (): Promise<Worktree> =>
    ensureWorktree(site, {
      ...isolation,
      earlier: earlier?.path,
      holds: own.findLast(({ tip }) => tip)?.tip,
      fresh: isolation.unnamed && !earlier,
    });
  return await project.exclusive("worktrees", make, WAIT_SECONDS);
}

function failure({ step, token }: { step: string; token: string }, error: unknown): Failed {
  if (!(error instanceof MaestroError)) throw error;
  return { type: "fail", step, token, reason: describeError(error), via: "engine", final: true };
}

/** Has the repository take the commits that a step made in a clone. Gives where the branch then stands. */
export async function collectCommits(
  project: Project,
  { repo, branch }: Worktree,
): Promise<string | undefined> {
  await findWorktree(await checkoutSiteOf(project), await repositoryAt(project.root, repo), branch);
  return await commitOf(project.root, repo, `refs/heads/${branch}`);
}

/** Runs a script in its checkout. `start` gets the launch with the folder and variables of that checkout. */
export async function launchIsolated(
  driver: Driver,
  launch: Launch,
  isolation: Isolation,
  start: (launch: Launch) => Promise<Exited>,
): Promise<Exited | Failed> {
  const { project, project: { root } } = driver;
  const { step, slug } = launch;
  const { commit } = isolation;
  let disposable: string | undefined;
  try {
    const repository = await repositoryAt(root, isolation.repo);
    let folder: string;
    if (commit === undefined) {
      const worktree = await worktreeFor(driver, isolation, branchUses(await driver.journal()));
      await driver.sendIfCurrent([{ type: "worktree", step, owner: isolation.owner, worktree }]);
      launch = await driver.read((run) => launchOf(run, step));
      folder = resolve(root, worktree.path);
    } else {
      folder = await checkOutOnce(await checkoutSiteOf(project), repository, commit, `${slug}/${step}`);
      if (folder !== repository.top) disposable = folder;
      launch = { ...launch, cwd: relative(root, resolve(folder, repository.prefix, launch.cwd)) || "." };
    }
    // These two kinds inherit no variables.
    const inherited = launch.sandbox || launch.skill ? {} : redirectedEnvironment(repository.top, folder);
    const run = (): Promise<Exited> =>
      start({ ...launch, env: { ...inherited, MAESTRO_ROOT: root, ...launch.env } });
    if (commit !== undefined) return { ...await run(), edited: await editedIn(root, folder) };
    const onlySetsUp = launch.lines && launch.lines.command === undefined;
    return await (onlySetsUp ? settingUp(root, folder, run) : run());
  } catch (error) {
    return failure(launch, error);
  } finally {
    try {
      if (disposable) removeFolder(disposable);
    } catch {
      // As when a container has left files of another user's. The result stands, and `clean` names the folder.
    }
  }
}
