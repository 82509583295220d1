// The repositories of a workspace: those under codebase/, or else the project itself.
import { didYouMean, type Files, MaestroError, quoteAll } from "../../../engine/pack.ts";
import { REPOS_FOLDER } from "../repos_folder.ts";

export type Repo = {
  name: string;
  /** Relative to the project. */
  path: string;
};

/** Not the folder's name, which differs from clone to clone. */
export const ROOT = "root";

export function reposOf(files: Files): Repo[] {
  const services = files.list(REPOS_FOLDER)
    .map((name) => ({ name, path: `${REPOS_FOLDER}/${name}` }))
    .filter(({ path }) => files.kind(`${path}/.git`) !== "missing");
  const linked = services.find(({ path }) => files.kind(path) === "outside");
  if (linked) {
    throw new MaestroError(
      "setup",
      `${linked.path} is a link out of the project`,
      "Clone the repository there",
    );
  }
  return services.length ? services : [{ name: ROOT, path: "." }];
}

/** The named repository; with no name, the only one. */
export function repoNamed(files: Files, name?: string): Repo {
  const repos = reposOf(files);
  if (!name && repos.length === 1) return repos[0];
  const names = repos.map((repo) => repo.name);
  if (name) return repos[names.indexOf(matchName(name, names))];
  throw new MaestroError(
    "usage",
    `This workspace has several repositories: ${quoteAll(names)}`,
    'Name one with the input "repo"',
  );
}

/** The names that a person typed, spelt and ordered as in `known`. */
export function pickNames(typed: string, known: string[]): string[] {
  const words = typed.split(/[,;\n]/).map((part) => part.trim())
    .flatMap((part) => known.some((name) => same(name, part)) ? [part] : part.split(/\s+/))
    .filter((word) => word && (word !== "and" || known.includes(word)));
  const picked = words.map((word) => matchName(word, known));
  if (picked.length) return known.filter((name) => picked.includes(name));
  throw new MaestroError("usage", "No repository was named", `Choose from ${quoteAll(known)}`);
}

function matchName(typed: string, known: string[]): string {
  const word = typed.replace(/^[`"']+|[`"'/]+$/g, "").replace(/^codebase\//, "");
  const name = known.includes(word) ? word : known.find((name) => same(name, word));
  if (name !== undefined) return name;
  throw new MaestroError(
    "usage",
    `"${word}" is not one of the repositories${didYouMean(word, known)}`,
    `Choose from ${quoteAll(known)}`,
  );
}

function same(one: string, other: string): boolean {
  return one.normalize().toLowerCase() === other.normalize().toLowerCase();
}

const AT_ONCE = 8;

/** Does the work for several repositories at a time, and keeps their order. */
export async function forEachRepo<R extends Repo, T>(
  repos: R[],
  work: (repo: R) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  const queue = repos.entries();
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    for (const [index, repo] of queue) results[index] = await work(repo);
  }));
  return results;
}
