import { digest } from "../../engine/base/digest.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { setting } from "../../engine/run/settings.ts";
import { sharedCheckoutsFolder } from "../../engine/store/checkouts.ts";
import { parseSkill } from "../../engine/workflow/skills.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import type { Project } from "../../engine/store/project.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { HarnessSetup, Parts } from "../harnesses/harness.ts";
import { formatterEntries, formatterIgnores, placesOf } from "./formatters.ts";
import type { InstallChoices, Manifest } from "./manifest.ts";
import { asideName, findOwnNames, steppingAside } from "./own_names.ts";
import { ownPlaces } from "./own_places.ts";
import { forStacks, isUnlisted, type PackContents, type Role, skillFilesIn } from "./pack.ts";
import { combinePacks, contentsOf } from "./team_packs/combine.ts";
import type { TeamPack } from "./team_packs/team_pack.ts";

export interface Wanted extends Required<Parts> {
  /** Maestro's lines in each ignore file that may have some. */
  ignores: Record<string, string[]>;
  /** For each skill or role of the user's own that has a stock name, the name that stock's has instead. */
  aside: Map<string, string>;
}

export interface Supply {
  stock: PackContents;
  teamPacks: TeamPack[];
  safeVerbs: string[];
}

/** Everything that a project with these choices should hold. With no harness, that is nothing. */
export async function wantedParts(
  project: Project,
  installed: Manifest | undefined,
  choices: InstallChoices,
  { stock: whole, teamPacks, safeVerbs }: Supply,
): Promise<Wanted> {
  const setups = await Promise.all(choices.harnesses.map((name) => HARNESSES[name].setup()));
  const taken = findOwnNames(project, installed, forStacks(whole, choices.stacks), setups);
  const pack = forStacks(combinePacks(steppingAside(whole, taken), teamPacks), choices.stacks);
  const checkouts = await checkoutsFolder(project);
  const parts = choices.harnesses.flatMap((name, index): Parts[] => {
    const setup = setups[index];
    const skills = pack.skills.map((skill) =>
      isUnlisted(skill) ? { ...skill, files: { ...setup.unlistedSkill, ...skill.files } } : skill
    );
    return [
      { files: pack.shared },
      { files: skillFilesIn(HARNESSES[name].skillFolder, skills) },
      ...skills.filter(isUnlisted).map(({ name, files }) =>
        setup.unlist?.({ name, description: parseSkill(files["SKILL.md"]).description ?? name }) ?? {}
      ),
      ...pack.roles.map((role) => roleParts(project, installed, setup, role)),
      setup.allow(safeVerbs),
      ...(checkouts && setup.checkouts ? [setup.checkouts(checkouts)] : []),
      ...(choices.hooks ? [setup.hooks] : []),
      ...(choices.mcp ? [setup.mcp] : []),
    ];
  });
  const files = Object.assign({}, ...parts.map((part) => part.files));
  const entries = parts.flatMap((part) => part.entries ?? []);
  const unformatted = placesOf([...Object.keys(files), ...entries.map(({ file }) => file)]);
  const places = ownPlaces(project.files, installed, Object.keys(files));
  const earlier = await Promise.all(
    (installed?.choices.harnesses ?? []).map((name) => HARNESSES[name].setup()),
  );
  const ignores = Object.assign(
    formatterIgnores(project.files, unformatted),
    // One that is being uninstalled has lines to lose.
    ...earlier.flatMap((setup) => Object.keys(setup.ignores?.([], project.files) ?? {}))
      .map((file) => ({ [file]: [] })),
    ...setups.map((setup) => setup.ignores?.(places, project.files)),
  );
  const aside = [...taken.skills, ...taken.roles].filter(([name]) => asideName(name) !== name);
  return {
    files,
    entries: [...entries, ...formatterEntries(project.files, unformatted)],
    ignores,
    aside: new Map(aside.map(([name, path]) => [path, asideName(name)])),
  };
}

/** A role that is installed in the harness's own form, and that the user has edited there, stays in that form. */
function roleParts(
  { files }: Project,
  installed: Manifest | undefined,
  setup: HarnessSetup,
  role: Role,
): Parts {
  const native = setup.nativeRole?.(role);
  const isEdited = Object.keys(native?.files ?? {}).some((path) => {
    const [stock, found] = [installed?.files[path], files.read(path, true)];
    return stock && found !== undefined && digest(found) !== stock;
  });
  return native && isEdited ? native : setup.role(role);
}

/** The folder that workers must be let into, as config names it or from the project's root. None for work in place. */
async function checkoutsFolder(project: Project): Promise<string | undefined> {
  // `doctor` and every run say what is wrong with the config.
  const config = await project.config().catch(() => ({}));
  if (setting(config, "checkouts", "mode") === "in-place") return undefined;
  return toText(setting(config, "checkouts", "folder")) || sharedCheckoutsFolder(project.root);
}

/** @throws {MaestroError} If the project has a different skill, role or workflow under one of the pack's names. */
export async function refuseOwnNames(
  project: Project,
  installed: Manifest | undefined,
  choices: InstallChoices,
  pack: TeamPack,
): Promise<void> {
  const contents = contentsOf(pack);
  const setups = await Promise.all(choices.harnesses.map((name) => HARNESSES[name].setup()));
  const { skills, roles } = findOwnNames(project, installed, contents, setups);
  const workflows = Object.entries(contents.shared).filter(([path, text]) =>
    !installed?.files[path] && (project.files.read(path, true) ?? text) !== text
  );
  const paths = [...skills.values(), ...roles.values(), ...workflows.map(([path]) => path)];
  if (!paths.length) return;
  throw new MaestroError(
    "setup",
    `The pack "${pack.name}" clashes with this project's own ${paths.join(", ")}`,
    "Rename yours, or delete it to take the pack's",
  );
}
