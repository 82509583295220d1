// The ways that people name an issue or a pull request.
import type { BuiltinContext } from "../../../engine/pack.ts";
import type { Repo } from "../workspace/repos.ts";
import { mainRemote, type Remote, type RemoteAddress, remoteAddress, sameHost } from "./remotes.ts";

export type ForgeReference = { number: number; address?: RemoteAddress };

const PAGES = { issue: "issues|work_items", pull: "pulls?|merge_requests" };

/** A number alone, with or without its sign, or a URL anywhere in the text. */
export function parseReference(text: string, kind: keyof typeof PAGES): ForgeReference | undefined {
  const [, alone] = /^(?:(?:issue|pr|mr) *)?[#!]?(\d{1,9})$/i.exec(text.trim()) ?? [];
  if (alone) return { number: Number(alone) };
  const url = new RegExp(
    `https?://([\\w.-]{1,253}(?::\\d+)?)/((?:\\w[\\w.-]{0,255}/){2,22}?)(?:-/)?(?:${
      PAGES[kind]
    })/(\\d{1,9})\\b`,
    "i",
  );
  const [, host, project, number] = url.exec(text) ?? [];
  if (!host) return undefined;
  return { number: Number(number), address: { host: host.toLowerCase(), project: project.slice(0, -1) } };
}

export function isOnlyAnIssue(text: string): boolean {
  const reference = parseReference(text, "issue");
  return reference !== undefined && (!reference.address || !/\s/.test(text.trim()));
}

export type RepoOnForge = { repo: Repo; remote: Remote; address: RemoteAddress };

/** Those of the repositories that a reference could be about. No host is asked but a remote's. */
export async function reposMatching(
  context: BuiltinContext,
  repos: Repo[],
  { address: wanted }: ForgeReference,
): Promise<RepoOnForge[]> {
  const homes: RepoOnForge[] = [];
  for (const repo of repos) {
    const remote = await mainRemote(context, repo.path);
    const address = remote && await remoteAddress(context, remote);
    if (address && (!wanted || sameHost(wanted.host, address.host))) homes.push({ repo, remote, address });
  }
  return homes;
}
