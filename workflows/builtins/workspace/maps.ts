// Whether each repository's codebase map still describes its code.
import { join } from "pathe";
import { type Builtin, type Json, MaestroError, timestamp, type Values } from "../../../engine/pack.ts";
import { changedFiles, headOf, sameProduct } from "./history.ts";
import { forEachRepo, type Repo, repoNamed, reposOf } from "./repos.ts";

const STAMP = /^<!-- maestro-codebase-map commit=([0-9a-f]{7,64})\b.*-->[ \t]*\n*/m;

/** Past this many changed files, reading the changes costs more than mapping afresh. */
const MAX_INCREMENTAL = 500;

function mapOf({ path }: Repo): string {
  return join(path, "docs/codebase-map.md");
}

export const planMaps: Builtin<Values, { stale: Json[]; stale_count: number; maps: string }> = async (
  _,
  { files, root },
) => {
  const rated = await forEachRepo(reposOf(files), async (repo) => {
    const commit = await headOf(root, repo);
    const since = STAMP.exec(files.read(mapOf(repo)) ?? "")?.[1];
    const changed = since && await changedFiles(root, repo.path, [since, commit]);
    if (changed && !changed.length) return [];
    const incremental = changed && changed.length <= MAX_INCREMENTAL;
    return [{ ...repo, map: mapOf(repo), commit, since: incremental ? since : "" }];
  });
  const stale = rated.flat();
  return { outputs: { stale, stale_count: stale.length, maps: stale.map(({ map }) => map).join(", ") } };
};

export const stampMap: Builtin<{ repo?: string; commit: string }, { path: string }> = async (
  args,
  { files, root, now },
) => {
  const repo = repoNamed(files, args.repo);
  const commit = args.commit;
  const path = mapOf(repo);
  const prose = files.read(path)?.replace(STAMP, "").trim();
  if (!prose) throw new MaestroError("transition", `${path} is missing or empty`, "Write the map first");
  if (!await sameProduct(root, repo.path, commit, await headOf(root, repo))) {
    throw new MaestroError("transition", `${repo.name} changed while it was being mapped`, "Map it again");
  }
  files.write(
    path,
    `${prose}\n\n<!-- maestro-codebase-map commit=${commit} updated=${timestamp(now)} format=1 -->\n`,
  );
  return { outputs: { path } };
};
