// Which changed files no test command can vouch for.
import { join, relative } from "pathe";
import type { BuiltinContext } from "../../../engine/pack.ts";
import { doesNothing, namesFolder, spelledOut } from "./command_text.ts";
import { type DetectedProject, findProjects, isBelow } from "./detect_commands.ts";
import { type Toolchain, TOOLCHAINS } from "./toolchains.ts";

/** Files that no test would read. */
const PROSE =
  /\.(?:md|mdx|rst|adoc|png|jpe?g|gif|svg|webp)$|(?:^|\/)(?:LICEN[CS]E|NOTICE|AUTHORS|CODEOWNERS|\.gitignore)[^/]*$/i;

/** Programs that may run anything, in ways that cannot be read from here. */
const OPAQUE =
  /(?:^|[\s;&|(])(?:docker|docker-compose|podman|bazel(?:isk)?|buck2?|pants|nix|earthly|mise|(?<!deno )task)\s/;

/**
 * The changed files that the test command does not reach. A command in which no toolchain can be recognised is
 * taken at its author's word, as covering everything, unless it plainly does nothing.
 *
 * @param changed Paths from `folder`.
 */
export async function uncoveredFiles(
  context: Pick<BuiltinContext, "root" | "files">,
  folder: string,
  command: string,
  changed: string[],
): Promise<string[]> {
  const text = spelledOut(command, (name) => context.files.read(join(folder, name), true) ?? "");
  const toolchains = Object.values(TOOLCHAINS);
  const runs = (toolchain: Toolchain): boolean => toolchain.programs.test(text);
  const isIdle = doesNothing(command);
  if (!isIdle && (OPAQUE.test(command) || !toolchains.some(runs))) return [];

  const projects = await findProjects(context, folder, command);
  const atTop = text.replace(/\(\s*cd\s[^)]*\)|\bcd\s.*/g, "");
  const isTested = (project: DetectedProject): boolean => {
    if (!runs(project.toolchain)) return false;
    if (project.path === ".") return project.toolchain.programs.test(atTop);
    const inner = projects.filter((other) =>
      other !== project && other.toolchain === project.toolchain && isBelow(project.path, other.path)
    );
    if (namesFolder(inner.reduceRight((rest, { path }) => rest.replaceAll(path, " "), text), project.path)) {
      return true;
    }
    if (project.standsApart) return false;
    const outer = projects.findLast((other) =>
      other !== project && other.toolchain === project.toolchain && isBelow(other.path, project.path)
    );
    // A package with no tests of its own is left to the one around it.
    if (outer) return !project.test && isTested(outer);
    return project.test !== "" && !/\bcd\s|\s(?:--prefix|--cwd|-C)\b/.test(text);
  };
  return changed.filter((path) => {
    if (PROSE.test(path)) return false;
    if (!isBelow(".", path)) return true;
    const language = toolchains.find(({ sources }) => sources.test(path));
    const owners = projects.filter((project) =>
      isBelow(project.path, path) && (!language || project.toolchain === language)
    );
    const nearest = owners.filter((project) => project.path === owners.at(-1)!.path);
    const reaches = (project: DetectedProject): boolean =>
      isTested(project) &&
      !project.toolchain.leavesOut?.(project.folder, command, relative(`/${project.path}`, `/${path}`));
    if (nearest.length) return isIdle || !nearest.some(reaches);
    if (isIdle) return false;
    // In no project: only a command that starts at the top can reach it.
    return language ? !language.programs.test(atTop) : projects.length > 0 && !/\w/.test(atTop);
  });
}
