import { HARNESSES } from "../harnesses/all.ts";
import type { Parts } from "../harnesses/harness.ts";
import type { InstallChoices } from "./manifest.ts";
import { forStacks, type PackContents } from "./pack.ts";

/** Everything that a project with these choices should hold. With no harness, that is nothing. */
export async function wantedParts(
  whole: PackContents,
  choices: InstallChoices,
  safeVerbs: string[],
): Promise<Required<Parts>> {
  const pack = forStacks(whole, choices.stacks);
  const setups = await Promise.all(choices.harnesses.map((name) => HARNESSES[name].setup()));
  const parts = choices.harnesses.flatMap((name, index): Parts[] => {
    const [{ skillFolder }, setup] = [HARNESSES[name], setups[index]];
    const skillFiles = pack.skills.flatMap(({ name, files }) =>
      Object.entries(files).map(([path, text]) => [`${skillFolder}/${name}/${path}`, text])
    );
    return [
      { files: pack.shared },
      { files: Object.fromEntries(skillFiles) },
      ...pack.roles.map(setup.role),
      setup.allow(safeVerbs),
      ...(choices.hooks ? [setup.hooks] : []),
      ...(choices.mcp ? [setup.mcp] : []),
    ];
  });
  return {
    files: Object.assign({}, ...parts.map((part) => part.files)),
    entries: parts.flatMap((part) => part.entries ?? []),
  };
}
