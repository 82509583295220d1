// Keeps the versions of a document that somebody read, so that the next time they need read only what changed.
import { type Builtin, type Json, own, toText } from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { EFFECTIVE } from "./layout.ts";

/** A longer difference is left in its file. */
const MAX_QUOTED_LINES = 20;
const MAX_QUOTED_CHARACTERS = 2000;
/** Comparing grows with the square of the edits, and past this many the document is as good as new. */
const MAX_EDITS = 2000;

function versionOf(feature: Feature, hash: string): string {
  return feature.path(`versions/${hash.slice(0, 16)}.txt`);
}

export function keepVersion(feature: Feature, path: string): void {
  const { files } = feature;
  const hash = files.hash(path);
  if (hash && !files.hash(versionOf(feature, hash))) {
    files.write(versionOf(feature, hash), files.read(path) ?? "");
  }
}

/**
 * Writes how files differ from earlier versions to `changes/NAME.diff`. Nothing, if those were not kept.
 *
 * @param earlier The hash that each path had.
 */
export async function writeDifference(
  feature: Feature,
  name: string,
  earlier: Record<string, string>,
): Promise<{ file: string; quote: string } | undefined> {
  const { files } = feature;
  const file = feature.path(`changes/${name}.diff`);
  const patches: string[] = [];
  const quoted: string[] = [];
  for (const [path, hash] of Object.entries(earlier)) {
    const before = files.read(versionOf(feature, hash));
    if (before === undefined) continue;
    const { formatPatch, structuredPatch } = await import("diff");
    const label = path.replace(feature.path(""), "");
    const options = { context: 2, maxEditLength: MAX_EDITS };
    const patch = structuredPatch(label, label, before, files.read(path) ?? "", "", "", options);
    if (!patch) continue;
    patches.push(formatPatch(patch));
    quoted.push(
      `${label}:`,
      ...patch.hunks.flatMap(({ lines }) => lines).filter((line) => /^[+-]\s*\S/.test(line)),
    );
  }
  if (!patches.length) return undefined;
  files.write(file, patches.join(""));
  const quote = quoted.join("\n");
  const fits = quoted.length <= MAX_QUOTED_LINES && quote.length <= MAX_QUOTED_CHARACTERS;
  return { file, quote: fits ? quote : `The difference is in ${file}.` };
}

export const describeChanges: Builtin<
  { slug?: string; paths: Json[]; name: string },
  { summary: string; files: string[] }
> = async ({ slug, paths, name }, context) => {
  const { files, run } = context;
  const feature = featureOf({ slug }, context);
  const groups: Record<string, string[]> = { "Unchanged since you saw it": [], "New": [], "Changed": [] };
  const earlier: Record<string, string> = {};
  // That record is a list of hashes, which tell a reader nothing.
  for (const path of paths.map(toText).filter((path) => path !== feature.path(EFFECTIVE))) {
    keepVersion(feature, path);
    const seen = own(run?.state.gates.findLast(({ shown }) => own(shown, path))?.shown, path);
    const changed = seen && seen !== files.hash(path);
    if (changed) earlier[path] = seen;
    groups[changed ? "Changed" : seen ? "Unchanged since you saw it" : "New"].push(
      path.replace(feature.path(""), ""),
    );
  }
  const filled = Object.entries(groups).filter(([, names]) => names.length);
  if (filled.every(([group]) => group === "New")) return { outputs: { summary: "", files: [] } };
  const difference = await writeDifference(feature, name.replace(feature.path(""), ""), earlier);
  const lines = [
    filled.map(([group, names]) => `${group}: ${names.join(", ")}.`).join(" "),
    difference?.quote,
  ];
  return {
    outputs: { summary: lines.filter(Boolean).join("\n"), files: difference ? [difference.file] : [] },
  };
};
