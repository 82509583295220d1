// Which changed files a test command does not reach, and which it is only assumed to.
import { join, relative } from "pathe";
import type { BuiltinContext } from "../../../engine/pack.ts";
import { doesNothing, namesFolder, withCalledScripts } from "./command_text.ts";
import { type DetectedProject, findProjects, isBelow } from "./detect_commands.ts";
import { type Toolchain, TOOLCHAINS } from "./toolchains.ts";

/** Files that no test would read. */
const PROSE = /\.(?:md|mdx|rst|adoc|png|jpe?g|gif|svg|webp|gitignore)$/i;
/** Whole names, mostly in capitals, since `authors.py` and `bin/history` are code. */
const PROJECT_NOTE =
  /(?:^|\/)(?:LICEN[CS]E(?:-\w+)?|licen[cs]e|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CODEOWNERS|README|CHANGE(?:S|LOG)|HISTORY|NEWS)(?:\.txt)?$/;

/** Programs that may run anything, in ways that cannot be read from here. */
const OPAQUE =
  /(?:^|[\s;&|(])(?:docker|docker-compose|podman|bazel(?:isk)?|buck2?|pants|nix|earthly|mise|(?<!deno )task)\s/;

/**
 * The changed files that the test command has `missed`, and those that it is `assumed` to reach: all of them if no
 * toolchain can be recognised in it, and otherwise those in no toolchain's language, such as SQL.
 *
 * @param changed Paths from `folder`.
 */
export async function coverageOf(
  context: Pick<BuiltinContext, "root" | "files">,
  folder: string,
  command: string,
  changed: string[],
): Promise<{ missed: string[]; assumed: string[] }> {
  const text = withCalledScripts(command, (name) => context.files.read(join(folder, name), true) ?? "");
  const toolchains = Object.values(TOOLCHAINS);
  const runs = (toolchain: Toolchain): boolean => toolchain.programs.test(text);
  const isIdle = doesNothing(command);
  const code = changed.filter((path) => !PROSE.test(path) && !PROJECT_NOTE.test(path));
  if (!isIdle && (OPAQUE.test(command) || !toolchains.some(runs))) return { missed: [], assumed: code };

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
  const languageOf = (path: string): Toolchain | undefined =>
    toolchains.find(({ sources }) => sources.test(path));
  const isMissed = (path: string): boolean => {
    if (!isBelow(".", path)) return true;
    const language = languageOf(path);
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
  };
  const missed = new Set(code.filter(isMissed));
  return {
    missed: [...missed],
    assumed: code.filter((path) => !missed.has(path) && (isIdle || !languageOf(path))),
  };
}
