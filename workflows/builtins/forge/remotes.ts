// A repository's remotes: which to use, where each is, fetching and pushing.
import { type BuiltinContext, commitOf, git, MaestroError, tryGit } from "../../../engine/pack.ts";
import { errorTail, type Ran, runProgram } from "./program.ts";
import { badSetting, textSetting } from "./settings.ts";

export interface Remote {
  root: string;
  /** The repository's folder. */
  path: string;
  name: string;
}

/** `host` has the port of an HTTP address, and not that of an SSH one. */
export type RemoteAddress = { host: string; project: string };

export function parseAddress(url: string): RemoteAddress | undefined {
  const [, scheme, host, port = "", path] =
    /^(https?|(?:git\+)?ssh|git):\/\/(?:[^/]*@)?(\w[\w.-]*)(:\d+)?\/(.+)$/i.exec(url) ??
      /^()(?:[^/@]+@)?(\w[\w.-]+)():(?!\/\/)\/?(.+)$/.exec(url) ?? [];
  if (!host) return undefined;
  return {
    host: host.toLowerCase() + (/^http/i.test(scheme) ? port : ""),
    project: path.replace(/(?:\.git)?\/*$/, ""),
  };
}

export function sameHost(one: string, other: string): boolean {
  return one.split(":")[0] === other.split(":")[0];
}

export async function remotesOf(root: string, path: string): Promise<Remote[]> {
  return (await tryGit(root, path, ["remote"])).stdout.split("\n").filter(Boolean).map((name) => ({
    root,
    path,
    name,
  }));
}

/** The remote that pull requests go to. */
export async function mainRemote(
  { root, config }: BuiltinContext,
  path: string,
): Promise<Remote | undefined> {
  const remotes = await remotesOf(root, path);
  const wanted = textSetting(config, "forge", "remote");
  const found = remotes.find(({ name }) => name === (wanted || "origin"));
  if (found || !wanted) return found ?? remotes[0];
  throw badSetting("forge.remote", `is "${wanted}", which is no remote of "${path}"`, 'See "git remote"');
}

/** Where branches are pushed: to a fork, if git is set up for one. */
export async function pushRemote(main: Remote): Promise<Remote> {
  const { stdout } = await tryGit(main.root, main.path, ["config", "remote.pushDefault"]);
  return { ...main, name: stdout || main.name };
}

/** Nothing for a remote that is a folder. */
export async function remoteAddress(
  { config }: BuiltinContext,
  remote: Remote,
): Promise<RemoteAddress | undefined> {
  const read = async (...args: string[]): Promise<RemoteAddress | undefined> =>
    parseAddress((await tryGit(remote.root, remote.path, args)).stdout);
  // `insteadOf` may expand a short name, or lead to a local mirror.
  const address = await read("remote", "get-url", "--", remote.name) ??
    await read("config", `remote.${remote.name}.url`);
  return address && { ...address, host: textSetting(config, "forge", "host").toLowerCase() || address.host };
}

export function trackingRef({ name }: Remote, branch: string): string {
  return `refs/remotes/${name}/${branch}`;
}

/** Not the engine's `git`, which turns hooks off: one of the user's may guard the push, or upload large files. */
async function gitAsUser({ root, path }: Remote, args: string[]): Promise<Ran> {
  const options = { folder: path, env: { LC_ALL: "C" }, seconds: 480 };
  const ran = await runProgram(root, ["git", ...args], options);
  if (ran) return ran;
  throw new MaestroError("setup", "Cannot find git", "Install git and put it on PATH");
}

/** Gives the commit that a remote's branch is at; nothing if it has no such branch. */
export async function fetchBranch(remote: Remote, branch: string): Promise<string | undefined> {
  const ref = trackingRef(remote, branch);
  await requireBranchName(remote, branch);
  const fetch = ["fetch", "--quiet", "--no-tags", "--", remote.name, `+refs/heads/${branch}:${ref}`];
  const { code, stderr } = await gitAsUser(remote, fetch);
  if (!code) return commitOf(remote.root, remote.path, ref);
  if (/couldn't find remote ref/i.test(stderr)) return undefined;
  throw new MaestroError("setup", `Cannot fetch ${branch} from ${remote.name}: ${errorTail(stderr)}`);
}

export async function defaultBranch(remote: Remote): Promise<string | undefined> {
  const { stdout } = await gitAsUser(remote, ["ls-remote", "--symref", "--", remote.name, "HEAD"]);
  return /^ref: refs\/heads\/(\S+)/.exec(stdout)?.[1];
}

/** Pushes one commit, and never by force. */
export async function pushCommit(remote: Remote, commit: string, branch: string): Promise<void> {
  await requireBranchName(remote, branch);
  const push = ["push", "--no-follow-tags", "--", remote.name, `${commit}:refs/heads/${branch}`];
  const { code, stdout, stderr } = await gitAsUser(remote, push);
  if (!code) return;
  throw new MaestroError(
    "setup",
    `The push of ${branch} to ${remote.name} was refused:\n${errorTail(stdout + stderr)}`,
    "The branch is intact here. Put that right and retry",
  );
}

async function requireBranchName({ root, path }: Remote, branch: string): Promise<void> {
  await git(root, path, ["check-ref-format", `refs/heads/${branch}`]).catch(() => {
    throw new MaestroError("usage", `"${branch}" cannot name a git branch`);
  });
}
