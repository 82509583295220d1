// Puts team packs together with the stock one, refusing any two that claim one name.
import { isDeepStrictEqual } from "node:util";
import { MaestroError } from "../../../engine/base/errors.ts";
import type { Json, Values } from "../../../engine/base/json.ts";
import { mergeValues } from "../../../engine/base/merge_values.ts";
import { settingsIn } from "../../../engine/workflow/config.ts";
import { CONFIG_DEFAULTS, TEAM_PACKS } from "../../../engine/workflow/sources.ts";
import { type PackContents, sortPack } from "../pack.ts";
import type { TeamPack } from "./team_pack.ts";

/** What a team pack installs: a whole copy of itself, and its workflows, skills and roles where each is sought. */
export function contentsOf({ name, files }: TeamPack): PackContents {
  const entries = Object.entries(files);
  const contents = sortPack(
    Object.fromEntries(entries.filter(([path]) => /^(?:workflows|skills)\//.test(path))),
  );
  const odd = [...contents.skills, ...contents.roles].find((item) => !/^[a-z0-9][\w-]*$/i.test(item.name));
  if (odd) {
    const message = `The pack "${name}" has a skill or role named ${JSON.stringify(odd.name)}`;
    throw new MaestroError("setup", message, 'Use only letters, digits and "-" in its name');
  }
  for (const [path, text] of entries) contents.shared[`${TEAM_PACKS}/${name}/${path}`] = text;
  return contents;
}

/** @throws {MaestroError} If two packs have a workflow, skill or role of one name, or disagree on a setting. */
export function combinePacks(stock: PackContents, teamPacks: TeamPack[]): PackContents {
  const all = [
    { title: "Maestro", config: {}, ...stock },
    ...teamPacks.map((pack) => ({
      title: `the pack "${pack.name}"`,
      config: pack.config,
      ...contentsOf(pack),
    })),
  ];
  const claims = new Map<string, { title: string; value?: Json }>();
  const clashes = new Set<string>();
  for (const { title, skills, roles, shared, config } of all) {
    const claim = (what: string, value?: Json): void => {
      // Some file systems take names that differ in case for one.
      const other = claims.get(what.toLowerCase());
      if (other && (value === undefined || !isDeepStrictEqual(value, other.value))) {
        clashes.add(`${what} comes from both ${other.title} and ${title}`);
      }
      claims.set(what.toLowerCase(), { title, value });
    };
    for (const { name } of skills) claim(`the skill "${name}"`);
    for (const { name } of roles) claim(`the role "${name}"`);
    for (const path of Object.keys(shared)) {
      const [, id] = /^\.maestro\/workflows\/([^/.]+)(?:\/workflow)?\.(?:ya?ml|json)$/.exec(path) ?? [];
      claim(id ? `the workflow "${id}"` : path);
    }
    for (const [key, value] of settingsIn(config)) claim(`the setting ${key}`, value);
  }
  if (clashes.size) {
    throw new MaestroError(
      "setup",
      `Cannot install packs that clash: ${[...clashes].join("; ")}`,
      "Rename one of the two. To change a workflow of another pack, write an overlay",
    );
  }
  const config = all.reduce((merged: Values, pack) => mergeValues(merged, pack.config), {});
  const defaults = Object.keys(config).length
    ? { [CONFIG_DEFAULTS]: `${JSON.stringify(config, null, 2)}\n` }
    : {};
  return {
    skills: all.flatMap(({ skills }) => skills),
    roles: all.flatMap(({ roles }) => roles),
    shared: Object.assign({}, ...all.map(({ shared }) => shared), defaults),
  };
}
