import { readManifest } from "../../cli/install/manifest.ts";
import { PACKS } from "../../cli/packs.ts";
import { fetchPacks, installedPacks, packsAfter } from "../../cli/install/team_packs/installed.ts";
import { upgrade } from "../../cli/install/upgrade.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";

const CHOICES = { harnesses: ["claude-code"], stacks: [], detect_stacks: false, hooks: true, mcp: false };

export const skillText = (name, body = "Do it well.") =>
  `---\nname: ${name}\ndescription: For ${name}\n---\n${body}\n`;

/** A git repository that holds a pack, with the tag v1. */
export function packRepository(name, files = {}, manifest = "") {
  const pack = new TestProject({ "maestro-pack.yaml": `name: ${name}\nversion: 1.0\n${manifest}`, ...files })
    .commit();
  pack.git("tag", "v1");
  return Object.assign(pack, { url: `file://${pack.root}` });
}

/** Installs as another release of Maestro would, whose stock pack is `stock`. */
export async function installRelease({ root }, stock, packs = [], check = true) {
  const project = new Project(root, PACKS);
  const installed = readManifest(project.files);
  const earlier = installedPacks(project, installed);
  const teamPacks = packsAfter(earlier, await fetchPacks(project, root, packs, earlier), []);
  return await upgrade(project, installed, CHOICES, { pack: stock, teamPacks, safeVerbs: ["next"], check });
}
