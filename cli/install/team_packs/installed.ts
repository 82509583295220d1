// Which team packs a project has, and which it is to have.
import { MaestroError } from "../../../engine/base/errors.ts";
import { didYouMean } from "../../../engine/base/suggest.ts";
import type { Project } from "../../../engine/store/project.ts";
import { TEAM_PACKS } from "../../../engine/workflow/sources.ts";
import type { Manifest } from "../manifest.ts";
import { MergeBases } from "../merge_bases.ts";
import { fetchPack, parseSource } from "./fetch.ts";
import { PACK_MANIFEST, readTeamPack, type TeamPack } from "./team_pack.ts";

/** The installed packs as they came, without any edits, from what the project itself holds. */
export function installedPacks(
  project: Project,
  manifest: Manifest | undefined,
  stored?: MergeBases,
): TeamPack[] {
  const records = Object.entries(manifest?.packs ?? {});
  if (!manifest || !records.length) return [];
  const bases = stored ?? new MergeBases(project);
  const hashes = Object.entries({ ...manifest.files, ...manifest.offered });
  return records.map(([name, { version, ...origin }]) => {
    const folder = `${TEAM_PACKS}/${name}/`;
    const files = hashes.filter(([path]) => path.startsWith(folder)).flatMap(([path, hash]) => {
      const text = bases.get(hash) ?? project.files.read(path, true);
      return text === undefined ? [] : [[path.slice(folder.length), text]];
    });
    // With its copy lost, a pack can still be fetched again or removed.
    return readTeamPack(
      { [PACK_MANIFEST]: JSON.stringify({ name, version }), ...Object.fromEntries(files) },
      origin,
    );
  });
}

/** Fetches each `SOURCE[#REF]`. The name of an installed pack stands for its source. */
export async function fetchPacks(
  project: Project,
  cwd: string,
  typed: string[],
  installed: TeamPack[],
): Promise<TeamPack[]> {
  const fetched: TeamPack[] = [];
  for (const text of typed) {
    const asked = parseSource(text, project.root, cwd);
    const known = installed.find(({ name }) => name === text.split("#")[0])?.origin;
    const pack = await fetchPack(
      project.root,
      known ? { source: known.source, ref: asked.ref ?? known.ref } : asked,
    );
    const namesake = [...fetched, ...installed].find(({ name }) => name === pack.name);
    if (namesake && (fetched.includes(namesake) || !isSameSource(namesake, pack))) {
      throw new MaestroError(
        "setup",
        `Two packs are named "${pack.name}": ${namesake.origin.source} and ${pack.origin.source}`,
        `To take one in place of the other, first run: maestro uninstall --pack ${pack.name}`,
      );
    }
    fetched.push(pack);
  }
  return fetched;
}

function isSameSource(...packs: TeamPack[]): boolean {
  return new Set(packs.map(({ origin }) => origin.source.replace(/(?:\.git)?\/*$/, ""))).size === 1;
}

/** The packs after some are added, updated or removed, in name order. */
export function packsAfter(installed: TeamPack[], fetched: TeamPack[], removed: string[]): TeamPack[] {
  const packs = new Map([...installed, ...fetched].map((pack) => [pack.name, pack]));
  for (const name of new Set(removed)) {
    if (packs.delete(name)) continue;
    const names = installed.map((pack) => pack.name);
    const message = `No pack "${name}" is installed${didYouMean(name, names)}`;
    throw new MaestroError("usage", message, `Installed packs: ${names.join(", ") || "none"}`);
  }
  return [...packs.values()].sort((a, b) => a.name < b.name ? -1 : 1);
}
