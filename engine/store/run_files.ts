/**
 * Copies of the other files in a run's folder, such as documents and a pack's records, for when git takes them away.
 *
 * @module
 */
import { digestChunks } from "../base/digest.ts";
import { isValues, tryParseJson } from "../base/json.ts";
import { LEDGER_FILE } from "../run/ledger/files.ts";
import type { State } from "../run/state.ts";
import { type Files, overrideFiles } from "../run/world.ts";
import { inFolder, readText, replaceFile, unlessMissing } from "./disk.ts";
import type { Ledger } from "./ledger.ts";
import { textChunks } from "./text_chunks.ts";

/** By project-relative path: the signature that a file had when it was copied, and the hashes of earlier copies. */
type Manifest = Record<string, { signature: string; earlier?: string[] }>;

/** The files that git has put aside, each with the signature of what it left there: nothing, or an older version. */
export type FilesAway = Record<string, string>;

/** Copies what has changed, and forgets what has been removed other than by git. */
export function keepRunFiles(ledger: Ledger): void {
  const { root } = ledger.project;
  const before = readManifest(ledger);
  const away = copiesInUse(ledger);
  const after: Manifest = Object.fromEntries(Object.entries(before).filter(([path]) => away.has(path)));
  const folders = [ledger.folder];
  for (const folder of folders) {
    for (const { name, isFile, isDirectory } of Deno.readDirSync(`${root}/${folder}`)) {
      const path = `${folder}/${name}`;
      if (LEDGER_FILE.test(path) || name === ".git" || away.has(path)) continue;
      if (isDirectory) folders.push(path);
      if (!isFile) continue;
      const known = before[path];
      after[path] = { ...known, signature: signatureAt(ledger, path) };
      if (after[path].signature === known?.signature) continue;
      const copy = copyOf(ledger, path);
      if (known) after[path].earlier = [...new Set([...known.earlier ?? [], hashOf(copy)])];
      inFolder(copy, () => Deno.copyFileSync(`${root}/${path}`, copy));
    }
  }
  ledger.findings.bare = Object.keys(after).length === 0;
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  replaceFile(manifestOf(ledger), JSON.stringify(after));
  for (const path in before) if (!after[path]) unlessMissing(() => Deno.removeSync(copyOf(ledger, path)));
}

/** The files that there is a copy of, and that are gone. */
export function missingRunFiles(ledger: Ledger): string[] {
  return Object.keys(readManifest(ledger)).filter((path) => !signatureAt(ledger, path));
}

/** The files that are back at a version from before their copy, and that no open step can have written. */
export function olderRunFiles(ledger: Ledger, { steps }: State, open: Iterable<string>): string[] {
  const older = Object.entries(readManifest(ledger)).filter(([path, { signature, earlier }]) => {
    if (!earlier || [signature, ""].includes(signatureAt(ledger, path))) return false;
    const hash = hashOf(`${ledger.project.root}/${path}`);
    return earlier.includes(hash) && hash !== hashOf(copyOf(ledger, path));
  });
  return older.map(([path]) => path).filter((path) =>
    ![...open].some((step) => steps[step].node_type === "builtin" || steps[step].artifact?.includes(path))
  );
}

export function signatureAt({ project }: Ledger, path: string): string {
  const info = unlessMissing(() => Deno.lstatSync(`${project.root}/${path}`));
  return info ? `${info.size}:${info.mtime?.getTime()}:${info.ino}` : "";
}

export function restoreRunFiles(ledger: Ledger, paths: string[]): void {
  for (const path of paths) {
    replaceFile(ledger.project.files.confine(path), Deno.readFileSync(copyOf(ledger, path)));
  }
}

/** The files that are still as git left them, each with the project-relative path of its copy. */
export function copiesInUse(ledger: Ledger, away = ledger.findings.away ?? {}): Map<string, string> {
  const paths = Object.keys(away).filter((path) => signatureAt(ledger, path) === away[path]);
  return new Map(paths.map((path) => [path, copyOf(ledger, path).slice(ledger.project.root.length + 1)]));
}

/** The same files, with copies standing in for those that git has put aside. */
export function withCopies(files: Files, copies: Map<string, string>): Files {
  if (!copies.size) return files;
  const left = new Map(Array.from(copies.keys(), (path) => [path, files.hash(path)]));
  const actual = (path: string): string =>
    copies.has(path) && files.hash(path) === left.get(path) ? copies.get(path)! : path;
  const inside = (folder: string): string[] =>
    [...copies.keys()].flatMap((path) =>
      path.startsWith(`${folder}/`) ? path.slice(folder.length + 1).split("/")[0] : []
    );
  return overrideFiles(files, {
    kind: (path) => files.kind(actual(path)),
    read: (path, lenient) => files.read(actual(path), lenient),
    // A decision covers what a person can open, so a file that is there speaks for itself.
    hash: (path) => files.hash(path) ?? files.hash(actual(path)),
    list: (folder) => [...new Set([...files.list(folder), ...inside(folder)])].sort(),
  });
}

function readManifest(ledger: Ledger): Manifest {
  if (ledger.findings.bare) return {};
  const manifest = tryParseJson(readText(manifestOf(ledger)) ?? "{}");
  return isValues(manifest) ? manifest as unknown as Manifest : {};
}

function hashOf(path: string): string {
  return unlessMissing(() => digestChunks(textChunks(path)).slice(0, 16)) ?? "";
}

function manifestOf({ workingFolder }: Ledger): string {
  return `${workingFolder}/files.json`;
}

function copyOf({ workingFolder, folder }: Ledger, path: string): string {
  return `${workingFolder}/files${path.slice(folder.length)}`;
}
