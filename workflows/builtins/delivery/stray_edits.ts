// Edits in the user's own checkout while a run is open. A worker that loses its way makes them there.
import { relative } from "pathe";
import { type BuiltinContext, commitOf, repositoryAt } from "../../../engine/pack.ts";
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
  writeStored(context.files, recordOf(feature, repo), { edits: await editsIn(context, repo) });
}

/** The files with uncommitted edits that were made since the branch was opened in this clone. */
export async function strayEdits(context: BuiltinContext, feature: Feature, repo: Repo): Promise<string[]> {
  const before = readStored<{ edits: Edits }>(context.files, recordOf(feature, repo))?.edits;
  if (!before) return [];
  return Object.entries(await editsIn(context, repo)).filter(([path, hash]) => before[path] !== hash).map((
    [path],
  ) => path);
}
