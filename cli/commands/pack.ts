import { basename } from "pathe";
import { MaestroError } from "../../engine/base/errors.ts";
import { sourcesOf } from "../../engine/operations/compile.ts";
import type { Call } from "../../engine/runtime/command.ts";
import type { Project } from "../../engine/store/project.ts";
import { scenarioPathOf } from "../../engine/simulation/scenario_file.ts";
import { compile } from "../../engine/workflow/compile.ts";
import { readOverlays } from "../../engine/workflow/overlays/overlay.ts";
import { PACKAGE_WORKFLOWS, PROJECT_OVERLAYS, SKILL_FOLDERS } from "../../engine/workflow/sources.ts";
import { escapeGlob } from "../../engine/workflow/wildcard.ts";
import { readManifest } from "../install/manifest.ts";
import { loadPack } from "../install/pack.ts";
import { pathInPack, scriptsRunBy, withPackScripts } from "../install/team_packs/scripts.ts";
import { PACK_MANIFEST, PACK_NAME } from "../install/team_packs/team_pack.ts";
import { VERSION } from "../version.ts";

export async function pack(call: Call): Promise<void> {
  const [action, named, ...more] = call.positionals;
  if (action !== "new" || !named || more.length) {
    throw new MaestroError("usage", "Name the pack to start", "Write: maestro pack new NAME");
  }
  const { project } = call;
  const folder = call.path(named);
  const name = basename(folder);
  if (!PACK_NAME.test(name)) {
    throw new MaestroError(
      "usage",
      `A pack's name is kebab-case, not "${name}"`,
      "Choose one such as acme-pack",
    );
  }
  if (project.files.kind(folder) !== "missing") {
    throw new MaestroError("setup", `${folder} exists already`, "Choose another name, or remove it");
  }

  const copies = await ownFiles(project, call.warn);
  const rewritten = addScripts(project, name, copies, call.warn);
  for (const [to, from] of copies) {
    if (rewritten.has(to)) project.files.write(`${folder}/${to}`, rewritten.get(to)!);
    else project.files.copy(from, `${folder}/${to}`);
  }
  project.files.write(
    `${folder}/${PACK_MANIFEST}`,
    `name: ${name}\nversion: 0.1.0\nmaestro: ">=${VERSION}"\n`,
  );
  call.print([
    `Started the pack "${name}" in ${folder}/`,
    ...[PACK_MANIFEST, ...copies.keys()].map((path) => `  ${path}`),
    ...rewritten.size ? ["Its overlays run its copies of the scripts. Add any file that those load."] : [],
    'Run "maestro test" in it, move it to a repository of its own, then: maestro install --pack URL',
  ].join("\n"));
}

/** Adds the scripts that overlays run to `copies`, and gives the new text of each overlay that runs one. */
function addScripts(
  { files }: Project,
  name: string,
  copies: Map<string, string>,
  warn: Call["warn"],
): Map<string, string> {
  const installed = readManifest(files)?.files ?? {};
  const rewritten = new Map<string, string>();
  for (const [to, from] of [...copies]) {
    if (!/^(?:overlays|workflows)\/.*\.(?:ya?ml|json)$/i.test(to)) continue;
    const text = files.read(from, true) ?? "";
    const scripts = scriptsRunBy(from, text).filter((path) =>
      files.kind(path) === "file" && !(path in installed)
    );
    for (const script of scripts) {
      const inPack = pathInPack(script);
      const other = copies.get(inPack) ?? script;
      if (to.startsWith("workflows/")) warn(`${from} runs ${script}, which each repository must have`);
      else if (other === script) copies.set(inPack, script);
      else {
        throw new MaestroError(
          "setup",
          `Both ${other} and ${script} would be the pack's ${inPack}`,
          "Rename one",
        );
      }
    }
    if (scripts.length && to.startsWith("overlays/")) rewritten.set(to, withPackScripts(text, name, scripts));
  }
  return rewritten;
}

/** By path in the pack: the project's overlays, the workflows of its own that they reach, and its own skills. */
async function ownFiles(project: Project, warn: Call["warn"]): Promise<Map<string, string>> {
  const { files } = project;
  await files.enableGlobs();
  const installed = new Set(Object.keys(readManifest(files)?.files ?? {}).map((path) => files.locate(path)));
  const isOwn = (path: string): boolean =>
    files.read(path, true) !== undefined && !installed.has(files.locate(path));
  const under = (folder: string): string[] => files.glob(`${escapeGlob(folder)}/**`);

  const sources = sourcesOf(project);
  const workflows = readOverlays(sources)
    .flatMap(({ document, target }) => target && document.file.startsWith(PROJECT_OVERLAYS) ? target : [])
    .flatMap((target) => Object.keys(compile(target, sources).plan?.files ?? {}))
    .filter((file) => file.startsWith(`${PACKAGE_WORKFLOWS}/`) && isOwn(file))
    .flatMap((file) => [file, scenarioPathOf(file)].filter(isOwn));
  const copies = new Map(
    [...under(PROJECT_OVERLAYS), ...workflows].map((path) => [path.replace(".maestro/", ""), path]),
  );

  const stock = new Set((await loadPack()).skills.map(({ name }) => name));
  for (const folder of SKILL_FOLDERS) {
    for (const name of files.list(folder)) {
      if (!isOwn(`${folder}/${name}/SKILL.md`) || copies.has(`skills/${name}/SKILL.md`)) continue;
      if (stock.has(name)) warn(`${folder}/${name} is left out: a pack cannot have a skill of a stock name`);
      else {
        for (const path of under(`${folder}/${name}`)) {
          copies.set(`skills${path.slice(folder.length)}`, path);
        }
      }
    }
  }
  return copies;
}
