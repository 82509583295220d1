// Edits in the user's own checkout while a run is open. A worker that loses its way makes them there.
import { relative } from "pathe";
import { type BuiltinContext, commitOf, repositoryAt, tryGit } from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";
import { readStored, writeStored } from "../stored.ts";
import { uncommitted, WHOLE_PRODUCT } from "../workspace/history.ts";
import type { Repo } from "../workspace/repos.ts";
import { LOCAL_CHECKS } from "../workspace/trusted_commands.ts";

/** The hash of each file that differs from HEAD. */
type Edits = Record<string, string>;

/** More than this are build output that nobody has ignored, and are told apart by name alone. */
const MAX_HASHED = 500;

function recordOf({ slug }: Feature, { name }: Repo): string {
  return `${LOCAL_CHECKS}/edits-${slug}-${name}.json`;
}

async function editsIn({ root, files }: BuiltinContext, { path }: Repo): Promise<Edits> {
  if (!await commitOf(root, path, "HEAD")) return {};
  const [{ top }, paths] = await Promise.all([
    repositoryAt(root, path),
    uncommitted(root, path, ["--untracked-files=all", ...WHOLE_PRODUCT]),
  ]);
  const hashOf = (file: string): string =>
    paths.length <= MAX_HASHED && files.hash(relative(root, `${top}/${file}`)) || "";
  return Object.fromEntries(paths.map((file) => [file, hashOf(file)]));
}

export async function noteUserEdits(context: BuiltinContext, feature: Feature, repo: Repo): Promise<void> {
  writeStored(context.files, recordOf(feature, repo), {
    edits: await editsIn(context, repo),
    head: await commitOf(context.root, repo.path, "HEAD"),
  });
}

/** The files that were edited or committed in the user's checkout since the branch was opened in this clone. */
export async function strayEdits(
  context: BuiltinContext,
  feature: Feature,
  repo: Repo,
  commit: string,
): Promise<string[]> {
  const before = readStored<{ edits: Edits; head?: string }>(context.files, recordOf(feature, repo));
  if (!before?.head) return [];
  const edited = Object.entries(await editsIn(context, repo)).filter(([path, hash]) =>
    before.edits[path] !== hash
  );
  // What a pull brought, or another branch already held, is nobody's slip.
  const current = (await tryGit(context.root, repo.path, ["branch", "--show-current"])).stdout;
  const elsewhere = ["--not", before.head, commit, "--remotes", `--exclude=${current}`, "--branches"];
  const log = [
    "log",
    "-z",
    "--format=",
    "--name-only",
    "--no-relative",
    "HEAD",
    ...elsewhere,
    ...WHOLE_PRODUCT,
  ];
  const committed = (await tryGit(context.root, repo.path, log)).stdout.split("\0")
    .filter((path) => path && !Object.hasOwn(before.edits, path));
  return [...new Set([...edited.map(([path]) => path), ...committed])];
}
