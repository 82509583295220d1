// A skill or role of the user's own may have one of the stock names. Theirs stays, and stock steps aside.
import { dirname } from "pathe";
import type { Project } from "../../engine/store/project.ts";
import { declaredRole } from "../../engine/workflow/installed.ts";
import { SKILL_FOLDERS } from "../../engine/workflow/sources.ts";
import type { HarnessSetup } from "../harnesses/harness.ts";
import type { Manifest } from "./manifest.ts";
import { saysTheSame } from "./merge_text.ts";
import { type PackContents, WORKFLOW_FILE } from "./pack.ts";

/** It is also how the skills that a person calls begin, and those keep their names. */
const PREFIX = "maestro";

/** The file of the user's own that has each name. */
export interface OwnNames {
  skills: Map<string, string>;
  roles: Map<string, string>;
}

/** Which of a pack's skills and roles have the name of one that Maestro did not install. */
export function findOwnNames(
  { files }: Project,
  installed: Manifest | undefined,
  pack: PackContents,
  setups: HarnessSetup[],
): OwnNames {
  // By where they really are, since a link may make two harnesses' folders one.
  const ours = new Set(Object.keys(installed?.files ?? {}).map((path) => files.locate(path)));
  const ownAmong = (name: string, candidates: [path: string, stock: string][]): [string, string][] =>
    candidates.filter(([path, stock]) => {
      const found = files.read(path, true);
      return found !== undefined && !ours.has(files.locate(path)) && !saysTheSame(path, found, stock);
    }).map(([path]) => [name, path]);
  // A harness knows a role by the name that it declares, whatever its file is called.
  const withNamesakes = (name: string, [path, stock]: [string, string]): [string, string][] =>
    files.list(dirname(path)).map((file) => `${dirname(path)}/${file}`)
      .filter((other) => other === path || declaredRole(files.read(other, true)) === name)
      .map((other) => [other, stock]);
  return {
    skills: new Map(
      pack.skills.flatMap(({ name, files }) =>
        ownAmong(name, SKILL_FOLDERS.map((folder) => [`${folder}/${name}/SKILL.md`, files["SKILL.md"]]))
      ),
    ),
    roles: new Map(
      pack.roles.flatMap((role) =>
        ownAmong(
          role.name,
          setups.flatMap((setup) => [setup.role(role), setup.nativeRole?.(role)]).flatMap((parts) =>
            Object.entries(parts?.files ?? {})
          ).flatMap((file) => withNamesakes(role.name, file)),
        )
      ),
    ),
  };
}

/** The name under which stock's skill or role is installed when the user has one of the same name. */
export function asideName(name: string): string {
  return name.startsWith(PREFIX) ? name : `${PREFIX}-${name}`;
}

/** The pack with those skills and roles under other names, and its workflows told of them. */
export function steppingAside(pack: PackContents, taken: OwnNames): PackContents {
  const [skills, roles] = [taken.skills, taken.roles].map((names) =>
    new Map(
      [...names.keys()].filter((name) => asideName(name) !== name).map((name) => [name, asideName(name)]),
    )
  );
  if (!skills.size && !roles.size) return pack;
  const listed = (names: Map<string, string>): string => [...names].map((pair) => pair.join(": ")).join(", ");
  const aliases = "\n# This project has skills or roles of its own under these names.\n" +
    `aliases: { skill: {${listed(skills)}}, agent: {${listed(roles)}} }\n`;
  return {
    skills: pack.skills.map((skill) => {
      const name = skills.get(skill.name);
      const text = skill.files["SKILL.md"].replace(/^name:.*$/m, `name: ${name}`);
      return name ? { ...skill, name, files: { ...skill.files, "SKILL.md": text } } : skill;
    }),
    roles: pack.roles.map((role) => ({ ...role, name: roles.get(role.name) ?? role.name })),
    shared: Object.fromEntries(
      Object.entries(pack.shared).map((
        [path, text],
      ) => [path, WORKFLOW_FILE.test(path) ? text + aliases : text]),
    ),
  };
}
