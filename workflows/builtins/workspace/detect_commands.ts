// Finds every project in a repository, and guesses its commands from its manifests. Nothing is run.
import { dirname, join, relative } from "pathe";
import { type BuiltinContext, commandLine, tryGit } from "../../../engine/pack.ts";
import {
  type Commands,
  CONTRACT_NAMES,
  type ProjectFolder,
  type Toolchain,
  TOOLCHAINS,
} from "./toolchains.ts";

/** Other people's code, and data that the project around it reads. */
const NOT_OWN_CODE =
  /(?:^|\/)(?:\.maestro|node_modules|vendor|third[-_]party|\.?venv|testdata|(?:__)?fixtures?(?:__)?|templates?)\//i;

/** Side projects. Their tests say nothing about the product, and its tests nothing about them. */
const SIDE_PROJECT = /(?:^|\/)(?:\.[^/]+|examples?|samples?|docs?|fuzz|bench(?:es|marks?)?|playgrounds?)\//i;

/** Parts of the project around them: a Flutter or React Native app's shells, and what its tests work on. */
const PARTS = /(?:^|\/)(?:android|ios|tests?|__tests__)(?:\/|$)/;

export interface DetectedProject extends Commands {
  toolchain: Toolchain;
  /** From the folder that was searched; `.` for itself. */
  path: string;
  folder: ProjectFolder;
  /** Only a command that names it tests it: a side project, or a member that its workspace's tests pass over. */
  standsApart: boolean;
}

export function isBelow(folder: string, path: string): boolean {
  return folder === "." ? !path.startsWith("../") : path === folder || path.startsWith(`${folder}/`);
}

/**
 * The projects in a folder and below it, outermost first. One that a workspace around it tests is not listed.
 *
 * @param command The test command in use, if it is not the one detected. Side projects are then listed too.
 */
export async function findProjects(
  { root, files }: Pick<BuiltinContext, "root" | "files">,
  start: string,
  command?: string,
): Promise<DetectedProject[]> {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":/"];
  const listed = await tryGit(root, start, listing);
  const paths = listed.ok ? listed.stdout.split("\0").filter(Boolean) : files.list(start);
  const all = new Set(paths);
  // Each package of a workspace asks about all the others.
  const texts = new Map<string, string>();
  const folderAt = (path: string): ProjectFolder => {
    let inside: string[] | undefined;
    const found = new Map<string, string[]>();
    return {
      has: (name) => all.has(join(path, name)),
      inherits: (name) =>
        [0, 1, 2, 3, 4, 5].some((levels) => all.has(join(path, "../".repeat(levels), name))),
      read: (name) => remembered(texts, join(start, path, name), (file) => files.read(file, true) ?? ""),
      find: (pattern) =>
        remembered(found, pattern.source, () =>
          (inside ??= paths.filter((file) => isBelow(path, file))
            .map((file) => path === "." ? file : file.slice(path.length + 1)))
            .filter((file) => pattern.test(file))),
    };
  };
  const own = paths.filter((path) =>
    isBelow(".", path) && !NOT_OWN_CODE.test(path) && (command !== undefined || !SIDE_PROJECT.test(path))
  );
  const names = own.map((path) => path.slice(path.lastIndexOf("/") + 1));
  const projects: DetectedProject[] = [];
  for (const toolchain of Object.values(TOOLCHAINS)) {
    const folders = new Set(
      own.filter((_, index) => toolchain.manifest.test(names[index])).map((path) => dirname(path)),
    );
    for (const path of [...folders].sort((one, other) => depthOf(one) - depthOf(other))) {
      const around = projects.filter((project) => isBelow(project.path, path));
      const workspaces = around.filter((outer) => outer.toolchain === toolchain)
        .map((outer) => ({ ...outer, way: relative(`/${outer.path}`, `/${path}`) }));
      const isIncluded = workspaces.some((outer) => {
        const test = (outer.path === "." && command) || outer.test;
        return test && toolchain.includesNested(outer.folder, outer.way, test);
      });
      if (isIncluded) continue;
      if (around.length && PARTS.test(path)) continue;
      const folder = folderAt(path);
      const { setup = "", test = "", contract = "" } = toolchain.commands(folder);
      const isMember = workspaces.some(({ folder, way }) => toolchain.installsNested?.(folder, way));
      const standsApart = isMember || SIDE_PROJECT.test(`${path}/`);
      projects.push({ toolchain, path, folder, setup: isMember ? "" : setup, test, contract, standsApart });
    }
  }
  return projects.sort((one, other) => depthOf(one.path) - depthOf(other.path));
}

function remembered<T>(known: Map<string, T>, key: string, compute: (key: string) => T): T {
  if (!known.has(key)) known.set(key, compute(key));
  return known.get(key)!;
}

function depthOf(path: string): number {
  return path === "." ? 0 : path.split("/").length;
}

/** One command of each kind for all the projects in a folder. */
export async function detectCommands(
  context: Pick<BuiltinContext, "root" | "files">,
  start: string,
): Promise<Commands> {
  const projects = (await findProjects(context, start)).filter(({ test, contract }) => test || contract);
  const joined = (kind: keyof Commands): string =>
    projects.filter((project) => project[kind]).map(({ path, [kind]: command }) =>
      path === "." ? command : `(cd ${commandLine([path.replace(/^-/, "./-")])} && ${command})`
    ).join(" && ");
  const makefile = context.files.read(join(start, "Makefile"), true) ?? "";
  const target = (names: string[]): string =>
    names.filter((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(makefile)).map((name) =>
      `make ${name}`
    )[0] ?? "";
  // A team's own target may generate code or set flags first. But it may also leave out one of several projects.
  const isSimple = projects.every(({ path, setup, toolchain }) =>
    projects.length === 1 && path === "." && !setup && toolchain !== TOOLCHAINS.JavaScript
  );
  return {
    setup: joined("setup"),
    test: (isSimple && target(["test"])) || joined("test") || target(["check"]),
    contract: joined("contract") || target(CONTRACT_NAMES),
  };
}
