// Keeps the project's formatters off installed files, since no one layout suits every project's settings.
import { parse } from "jsonc-parser";
import type { Files } from "../../engine/run/world.ts";
import { withIgnoreLines } from "./ignore_files.ts";
import type { SettingsEntry } from "./settings/entry.ts";

/** Ignore files in the form of `.gitignore`, each with the names, of files or packages, that show its tool. */
const IGNORE_FILES: Record<string, RegExp> = {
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

/** The lines for each formatter's ignore file: none where the project does not use that formatter. */
export function formatterIgnores(files: Files, places: string[]): Record<string, string[]> {
  return Object.fromEntries(
    Object.entries(IGNORE_FILES).map(([file, tool]) => {
      const signs = [
        ...files.list(".").filter((name) => name !== file),
        ...TOOL_LISTS.map((list) => files.read(list, true)),
      ];
      const hasOwnLines = withIgnoreLines(files.read(file, true), []);
      const isUsed = hasOwnLines || signs.some((sign) => tool.test(sign ?? ""));
      return [file, isUsed ? places.map((place) => `/${place}`) : []];
    }),
  );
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
