// What a run started from.
import { commitOf, own } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";
import type { Repo } from "../workspace/repos.ts";

export const ORIGIN = "origin.json";

export type RequestOrigin = {
  /** The request in the person's own words, unless it was only a ticket. */
  words: string;
  /** Such as `12` or `SHOP-7`. */
  ticket: string;
  /** The ticket, where it was read from a forge, and the step that read it. */
  issue?: { title: string; url: string; step?: string };
  branch: string;
  /** By repository: the branch that a pull request goes into, and the ref to start from if that is not HEAD. */
  repos: Record<string, { target: string; base?: string }>;
};

export function originOf(feature: Feature): RequestOrigin | undefined {
  return feature.read<RequestOrigin>(ORIGIN);
}

/** The commit that a repository's base is at, if the run has one. */
export async function baseCommit(
  root: string,
  feature: Feature,
  { name, path }: Repo,
): Promise<string | undefined> {
  const base = own(originOf(feature)?.repos, name)?.base;
  return base && await commitOf(root, path, base);
}
