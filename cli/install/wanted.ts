import { COMMANDS } from "../commands.ts";
import { REGISTRATIONS } from "../hooks/registrations.ts";
import { HARNESSES, type Parts } from "./harnesses.ts";
import type { InstallChoices } from "./manifest.ts";
import { forStacks, type PackContents } from "./pack.ts";

/** Everything that a project with these choices should hold. With no harness, that is nothing. */
export function wantedParts(whole: PackContents, choices: InstallChoices): Required<Parts> {
  const pack = forStacks(whole, choices.stacks);
  const safeVerbs = COMMANDS.filter((command) => command.safe).map((command) => command.name);
  const parts = choices.harnesses.flatMap((name): Parts[] => {
    const harness = HARNESSES[name];
    const skillFiles = pack.skills.flatMap(({ name, files }) =>
      Object.entries(files).map(([path, text]) => [`${harness.skillFolder}/${name}/${path}`, text])
    );
    return [
      { files: pack.shared },
      { files: Object.fromEntries(skillFiles) },
      ...pack.roles.map(harness.role),
      harness.allow(safeVerbs),
      ...(choices.hooks ? REGISTRATIONS[name].map(harness.hook) : []),
      ...(choices.mcp ? [harness.mcp] : []),
    ];
  });
  return {
    files: Object.assign({}, ...parts.map((part) => part.files)),
    entries: parts.flatMap((part) => part.entries ?? []),
  };
}
