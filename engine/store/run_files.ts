/**
 * Copies of the other files in a run's folder, such as documents and a pack's records, for when git takes them away.
 *
 * @module
 */
import { isValues, tryParseJson } from "../base/json.ts";
import { LEDGER_FILE } from "../run/ledger/files.ts";
import type { Files } from "../run/world.ts";
import { inFolder, readText, replaceFile, signature, unlessMissing } from "./disk.ts";
import type { Ledger } from "./ledger.ts";

/** The signature that each file had when it was copied, by project-relative path. */
type Manifest = Record<string, string>;

/** Copies what has changed, and forgets what has been removed other than by git. */
export function keepRunFiles(ledger: Ledger, away: string[] = []): void {
  const { root } = ledger.project;
  const before = readManifest(ledger);
  const after: Manifest = Object.fromEntries(
    away.filter((path) => before[path]).map((path) => [path, before[path]]),
  );
  const folders = [ledger.folder];
  for (const folder of folders) {
    for (const { name, isFile, isDirectory } of Deno.readDirSync(`${root}/${folder}`)) {
      const path = `${folder}/${name}`;
      if (LEDGER_FILE.test(path) || name === ".git") continue;
      if (isDirectory) folders.push(path);
      if (!isFile || (after[path] = signature(`${root}/${path}`)!) === before[path]) continue;
      const copy = copyOf(ledger, path);
      inFolder(copy, () => Deno.copyFileSync(`${root}/${path}`, copy));
    }
  }
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  replaceFile(manifestOf(ledger), JSON.stringify(after));
  for (const path in before) if (!after[path]) unlessMissing(() => Deno.removeSync(copyOf(ledger, path)));
}

/** The files that there is a copy of, and that are gone. */
export function missingRunFiles(ledger: Ledger): string[] {
  return Object.keys(readManifest(ledger)).filter((path) => ledger.project.files.kind(path) === "missing");
}

export function restoreRunFiles(ledger: Ledger, paths: string[]): void {
  for (const path of paths) {
    replaceFile(ledger.project.files.confine(path), Deno.readFileSync(copyOf(ledger, path)));
  }
}

/** The files that git has put aside and that are still gone, each with the project-relative path of its copy. */
export function copiesInUse(ledger: Ledger, aside = ledger.findings.away ?? []): Map<string, string> {
  const { root, files } = ledger.project;
  const away = aside.filter((path) => files.kind(path) === "missing");
  return new Map(away.map((path) => [path, copyOf(ledger, path).slice(root.length + 1)]));
}

/** The same files, with copies standing in for those that git has put aside. */
export function withCopies(files: Files, copies: Map<string, string>): Files {
  if (!copies.size) return files;
  const actual = (path: string): string =>
    copies.has(path) && files.kind(path) === "missing" ? copies.get(path)! : path;
  const inside = (folder: string): string[] =>
    [...copies.keys()].flatMap((path) =>
      path.startsWith(`${folder}/`) ? path.slice(folder.length + 1).split("/")[0] : []
    );
  const standIns: Partial<Files> = {
    kind: (path) => files.kind(actual(path)),
    read: (path, lenient) => files.read(actual(path), lenient),
    hash: (path) => files.hash(actual(path)),
    list: (folder) => [...new Set([...files.list(folder), ...inside(folder)])].sort(),
  };
  return new Proxy(files, {
    get(target, name: keyof Files) {
      const member = standIns[name] ?? target[name];
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}

function readManifest(ledger: Ledger): Manifest {
  const manifest = tryParseJson(readText(manifestOf(ledger)) ?? "{}");
  return isValues(manifest) ? manifest as Manifest : {};
}

function manifestOf({ workingFolder }: Ledger): string {
  return `${workingFolder}/files.json`;
}

function copyOf({ workingFolder, folder }: Ledger, path: string): string {
  return `${workingFolder}/files${path.slice(folder.length)}`;
}
