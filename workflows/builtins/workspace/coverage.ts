// Which changed files no test command can vouch for.
import { join } from "pathe";
import type { BuiltinContext } from "../../../engine/pack.ts";
import { findProjects, isBelow, type Project } from "./detect_commands.ts";
import { type Toolchain, TOOLCHAINS } from "./toolchains.ts";

/** Files that no test would read. */
const PROSE =
  /\.(?:md|mdx|rst|adoc|png|jpe?g|gif|svg|webp)$|(?:^|\/)(?:LICEN[CS]E|NOTICE|AUTHORS|CODEOWNERS|\.gitignore)[^/]*$/i;

/** Programs that may run anything, in ways that cannot be read from here. */
const OPAQUE =
  /(?:^|[\s;&|(])(?:docker|docker-compose|podman|bazel(?:isk)?|buck2?|pants|nix|earthly|mise|task)\s/;

/**
 * The changed files that the test command does not reach. A command in which no toolchain can be recognised is
 * taken at its author's word, as covering everything.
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
  if (OPAQUE.test(command) || !toolchains.some(runs)) return [];

  const projects = await findProjects(context, folder);
  const atTop = text.replace(/\(\s*cd\s[^)]*\)|\bcd\s.*/g, "");
  const isTested = (project: Project): boolean => {
    if (!runs(project.toolchain)) return false;
    if (project.path === ".") return project.toolchain.programs.test(atTop);
    const inner = projects.filter((other) =>
      other !== project && other.toolchain === project.toolchain && isBelow(project.path, other.path)
    );
    if (namesFolder(inner.reduceRight((rest, { path }) => rest.replaceAll(path, " "), text), project.path)) {
      return true;
    }
    const outer = projects.findLast((other) =>
      other !== project && other.toolchain === project.toolchain && isBelow(other.path, project.path)
    );
    // A package with no tests of its own is left to the one around it, or to those beside it.
    if (!project.test) return outer ? isTested(outer) : project.toolchain.includesNested(project.folder);
    return !outer && !/\bcd\s|\s(?:--prefix|--cwd|-C)\b/.test(text);
  };
  return changed.filter((path) => {
    if (PROSE.test(path)) return false;
    if (!isBelow(".", path)) return true;
    const language = toolchains.find(({ sources }) => sources.test(path));
    const owners = projects.filter((project) =>
      isBelow(project.path, path) && (!language || project.toolchain === language)
    );
    const nearest = owners.filter((project) => project.path === owners.at(-1)!.path);
    if (nearest.length) return !nearest.some(isTested);
    // In no project: only a command that starts at the top can reach it.
    return language ? !language.programs.test(atTop) : projects.length > 0 && !/\w/.test(atTop);
  });
}

function namesFolder(text: string, path: string): boolean {
  return new RegExp(`(?:^|[\\s"'=(]|\\./)${path.replace(/[^\w/]/g, "\\$&")}(?![\\w.-])`).test(text);
}

/** A command with the text of the scripts and targets that it calls. */
function spelledOut(command: string, read: (name: string) => string): string {
  const called = [...command.matchAll(/(?:\b(?:ba|z)?sh\s+|(?:^|[\s;&|(])\.\/)([\w./-]+)/g)].map(([, path]) =>
    path
  )
    .filter((path) => !/^(?:gradlew|mvnw|\.+)$/.test(path));
  if (/\bmake\b/.test(command)) called.push("Makefile");
  if (/\bjust\b/.test(command)) called.push("justfile");
  const scripts = /\b(?:p?npm|yarn|bun)\b/.test(command)
    ? read("package.json").match(/"(?:pre|post)?test[^"]*"\s*:.*/g)
    : [];
  return [command, ...called.map(read), ...scripts ?? []].join("\n").replace(/^\s*#.*/gm, "");
}
