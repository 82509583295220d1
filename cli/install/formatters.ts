// Keeps the project's formatters off installed files, since no one layout suits every project's settings.
import { parse } from "jsonc-parser";
import { normalizeText, styledLike } from "../../engine/base/text.ts";
import type { Files } from "../../engine/run/world.ts";
import type { SettingsEntry } from "./settings/entry.ts";

const OPENING = "# Written by `maestro install`, which keeps these lines up to date.\n";
const CLOSING = "# End of Maestro's lines.\n";

/** Ignore files in the form of `.gitignore`, each with the names, of files or packages, that show its tool. */
export const IGNORE_FILES: Record<string, RegExp> = {
  ".prettierignore": /prettier|oxfmt/,
  ".markdownlintignore": /markdownlint/,
};

/** Where a project may name a tool that has no file of its own. */
const TOOL_LISTS = ["package.json", ".pre-commit-config.yaml"];

/** The JSON settings of formatters. */
export const FORMATTER_SETTINGS = /^(?:deno|\.?dprint|biome)\.jsonc?$/;

/** What to keep formatters from: the two outermost levels of each installed path, and all of `.maestro/`. */
export function placesOf(paths: string[]): string[] {
  const places = paths.filter((path) => /\.(?:md|ya?ml|json|js)$/.test(path))
    .map((path) => /^\.maestro\/|^[^/]+\/[^/]+\//.exec(path)?.[0] ?? path);
  return [...new Set(places)].sort();
}

/** The text that an ignore file should have; `undefined` for no file. */
export function ignoreText(
  files: Files,
  file: string,
  found: string | undefined,
  places: string[],
): string | undefined {
  const text = normalizeText(found ?? "");
  const [start, end] = [text.indexOf(OPENING), text.indexOf(CLOSING)];
  const hasBlock = start >= 0 && end > start;
  const [before, after] = hasBlock ? [text.slice(0, start), text.slice(end + CLOSING.length)] : ["", text];
  const signs = [
    ...files.list(".").filter((name) => name !== file),
    ...TOOL_LISTS.map((list) => files.read(list, true)),
  ];
  const isUsed = Boolean(before + after) || signs.some((sign) => IGNORE_FILES[file].test(sign ?? ""));
  const block = isUsed && places.length
    ? OPENING + places.map((place) => `/${place}\n`).join("") + CLOSING
    : "";
  const wanted = before + block + after;
  if (wanted === text) return found;
  return wanted ? styledLike(found ?? "", wanted) : undefined;
}

/** Entries for the settings of Deno, dprint and Biome, where the project has them. */
export function formatterEntries(files: Files, places: string[]): SettingsEntry[] {
  if (!places.length) return [];
  return files.list(".").filter((name) => FORMATTER_SETTINGS.test(name)).flatMap((file) => {
    const listed = (at: string[], items: string[]): SettingsEntry[] =>
      items.map((item) => ({ file, at, item }));
    const bare = places.map((place) => place.replace(/\/$/, ""));
    // Each also checks the layout of its own settings, which these entries change.
    if (file.startsWith("deno")) return listed(["fmt", "exclude"], [...places, file]);
    if (file.includes("dprint")) return listed(["excludes"], [...bare, file]);
    const settings = parse(files.read(file, true) ?? "");
    const isFirstBiome = /schemas\/1\./.test(settings?.$schema) || settings?.files?.ignore ||
      settings?.files?.include;
    const item = { [isFirstBiome ? "include" : "includes"]: [file], formatter: { enabled: false } };
    const itself = { file, at: ["overrides"], item };
    if (isFirstBiome) return [...listed(["files", "ignore"], bare), itself];
    // A list that holds only exceptions would match nothing.
    const all = (settings?.files?.includes?.[0] ?? "**") === "**" ? ["**"] : [];
    return [...listed(["files", "includes"], [...all, ...bare.map((place) => `!${place}`)]), itself];
  });
}
