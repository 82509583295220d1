/**
 * The part of a project that the builder sees: workflows, overlays, scenarios, skills' front matter, roles' names
 * and the config. The server gathers it from the disk, and the offline page from a folder that the person picked.
 *
 * @module
 */
import { basename, dirname, join } from "pathe";
import { readDocument } from "../engine/workflow/document/document.ts";
import { isValues, type Json, tryParseJson } from "../engine/base/json.ts";
import { projectPath } from "../engine/base/paths.ts";
import { overlayFolders } from "../engine/workflow/overlays/overlay.ts";
import { DEFAULT_ENTRY_SCRIPT, parseSkill } from "../engine/workflow/skills.ts";
import {
  CONFIG_DEFAULTS,
  CONFIG_FILE,
  INSTALL_RECORD,
  PACKAGE_WORKFLOWS,
  PROJECT_OVERLAYS,
  SELF_SERVE_WORKFLOWS,
  SKILL_FOLDERS,
  TEAM_PACKS,
} from "../engine/workflow/sources.ts";
import { normalizeText } from "../engine/base/text.ts";
import { valueAt } from "./diagram/levels.ts";

export const TIER_FOLDERS = [PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS];

const MAX_DEPTH = 6;

/** Text by project-relative path, exactly as it is stored. */
export type Texts = Record<string, string>;

export interface Workspace {
  name: string;
  /** What the builder may edit. */
  sources: Texts;
  /** What it only reads. */
  context: Texts;
  /** Files in the tiers that are not UTF-8 text, or are links to somewhere off limits. */
  unreadable: string[];
  /** The workflows that an install put there, and that an upgrade replaces. */
  stock: string[];
}

export interface FolderReader {
  /** Empty when there is no such folder. */
  entries(folder: string): Promise<{ name: string; isFolder: boolean }[]>;
  /** `undefined` when there is no such file, or it may not be read. */
  text(path: string): Promise<string | undefined>;
}

export function hasSourceEnding(path: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(path);
}

/** `named` are workflows outside the two tiers. Those that a workflow calls by path are found too. */
export async function gather(name: string, reader: FolderReader, named: string[] = []): Promise<Workspace> {
  const sources = new Map<string, string>();
  const context = new Map<string, string>();
  const unreadable: string[] = [];
  const take = async (path: string, into = sources): Promise<boolean> => {
    const text = await reader.text(path);
    if (text !== undefined) into.set(path, text);
    return text !== undefined;
  };
  const walk = async (folder: string, depth: number): Promise<void> => {
    for (const { name, isFolder } of await reader.entries(folder)) {
      const path = `${folder}/${name}`;
      if (name.startsWith(".")) continue;
      if (isFolder && depth < MAX_DEPTH) await walk(path, depth + 1);
      else if (!isFolder && hasSourceEnding(name) && !await take(path)) unreadable.push(path);
    }
  };
  for (const folder of TIER_FOLDERS) await walk(folder, 0);
  for (const path of named) await take(path);
  for (const file of [CONFIG_DEFAULTS, CONFIG_FILE]) await take(file, context);
  const packs = (await reader.entries(TEAM_PACKS)).map(({ name }) => name);
  for (const folder of overlayFolders({ list: () => packs })) {
    for (const { name } of await reader.entries(folder)) {
      const path = `${folder}/${name}`;
      if (!hasSourceEnding(name) || sources.has(path)) continue;
      await take(path, folder === PROJECT_OVERLAYS ? sources : context);
    }
  }

  for (const { name: harness } of await reader.entries(".")) {
    for (const { name } of harness.startsWith(".") ? await reader.entries(`${harness}/agents`) : []) {
      const path = `${harness}/agents/${name}`;
      context.set(path, /^name\s*[:=].*/m.exec(await reader.text(path) ?? "")?.[0] ?? "");
    }
  }

  for (const folder of SKILL_FOLDERS) {
    for (const { name } of await reader.entries(folder)) {
      const text = await reader.text(`${folder}/${name}/SKILL.md`);
      if (text === undefined) continue;
      context.set(`${folder}/${name}/SKILL.md`, headOf(text));
      // Lint asks only whether a skill's script is there.
      const script = join(folder, name, parseSkill(normalizeText(text)).entryScript ?? DEFAULT_ENTRY_SCRIPT);
      const beside = script.startsWith(`${folder}/${name}/`) ? await reader.entries(dirname(script)) : [];
      if (beside.some((entry) => entry.name === basename(script))) context.set(script, "");
      for (const ending of ["yaml", "json"]) await take(`${folder}/${name}/workflow.${ending}`);
    }
  }

  const overlays = [...context].filter(([path]) => path.includes("/overlays/")).map(([, text]) => text);
  for (const text of chained(overlays, sources.values())) {
    for (const path of filesCalledIn(text)) {
      const child = sources.has(path) ? undefined : await reader.text(path);
      if (child !== undefined && isWorkflow(readDocument(path, child).value)) sources.set(path, child);
    }
    // The linter refuses a map over a folder. It is told that there is one, and not what it holds.
    for (const [, over] of text.matchAll(/\bover["']?:\s*["']?([^"'\n#,}$*[]+)/g)) {
      const folder = projectPath(over.trim());
      if (folder && (await reader.entries(folder)).length) context.set(`${folder}/.folder`, "");
    }
  }
  const sorted = (texts: Map<string, string>): Texts =>
    Object.fromEntries([...texts].sort(([a], [b]) => a < b ? -1 : 1));
  const installed = valueAt(tryParseJson(normalizeText(await reader.text(INSTALL_RECORD) ?? "")), ["files"]);
  const stock = Object.keys(installed ?? {}).filter((path) => sources.has(path));
  return { name, sources: sorted(sources), context: sorted(context), unreadable: unreadable.sort(), stock };
}

/** The workflows that a text calls by path. */
export function filesCalledIn(text: string): string[] {
  return Array.from(text.matchAll(/\bworkflow["']?:\s*["']?([^"'\n#,}]+\.(?:ya?ml|json))/gi))
    .flatMap(([, called]) => projectPath(called) ?? []);
}

/** Lazily, since a map's iterator also gives what is added along the way. */
function* chained<T>(...lists: Iterable<T>[]): Iterable<T> {
  for (const list of lists) yield* list;
}

/** A skill without its body. The front matter stays as written, so that the linter finds its faults too. */
function headOf(skill: string): string {
  const text = normalizeText(skill);
  const { body, scriptFault } = parseSkill(text);
  return text.slice(0, text.length - body.length) || (scriptFault ? "entry_script:" : "");
}

/** Whether a value lists steps, as a workflow of any dialect does. */
export function isWorkflow(value: Json | undefined): boolean {
  return isValues(value) && Array.isArray(value.nodes ?? value.steps);
}
