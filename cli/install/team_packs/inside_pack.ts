// Lets the authoring verbs work in a pack's own folder, on the stock pack with this one installed over it.
import { join, relative, resolve } from "pathe";
import type { Call } from "../../../engine/runtime/command.ts";
import {
  CONFIG_FILE,
  PACKAGE_WORKFLOWS,
  SELF_SERVE_WORKFLOWS,
  TEAM_PACKS,
} from "../../../engine/workflow/sources.ts";
import { escapeGlob } from "../../../engine/workflow/wildcard.ts";
import { HARNESSES } from "../../harnesses/all.ts";
import { HARNESS_NAMES } from "../../harnesses/names.ts";
import { STACKS } from "../../packs.ts";
import { loadPack } from "../pack.ts";
import { stagedProject } from "../staged_project.ts";
import { wantedParts } from "../wanted.ts";
import { PACK_FOLDERS, PACK_MANIFEST, readTeamPack, refuseUnsupported, type TeamPack } from "./team_pack.ts";

const EVERYTHING = {
  harnesses: [...HARNESS_NAMES],
  stacks: [...STACKS],
  detect_stacks: false,
  hooks: false,
  mcp: false,
};

/** The call as if it were made in a project that holds nothing else. Paths in and out are the pack's own. */
export async function insidePack(call: Call): Promise<Call> {
  const { project, cwd } = call;
  const pack = await packHere(call);
  refuseUnsupported(pack);
  const harnessPaths = Object.values(HARNESSES).flatMap(({ paths }) =>
    paths.map((path) => path.split("/")[0])
  );
  const hidden = [".maestro", SELF_SERVE_WORKFLOWS, CONFIG_FILE, ...harnessPaths];
  const supply = { stock: await loadPack(), teamPacks: [pack], safeVerbs: [] };
  const { files } = await wantedParts(
    stagedProject(project, new Map(), hidden),
    undefined,
    EVERYTHING,
    supply,
  );

  const copy = `${TEAM_PACKS}/${pack.name}/`;
  const workflows = Object.keys(pack.files).filter((path) => path.startsWith("workflows/"));
  const inPack = (text: string): string =>
    workflows.reduce((said, path) => said.replaceAll(`.maestro/${path}`, path), text.replaceAll(copy, ""));
  return {
    ...call,
    project: stagedProject(project, new Map(Object.entries(files)), hidden),
    path(argument) {
      const [top, ...rest] = relative(cwd, resolve(cwd, argument)).split("/");
      if (top === "workflows") return join(PACKAGE_WORKFLOWS, ...rest);
      return top === "overlays" ? join(copy, top, ...rest) : top ? call.path(argument) : ".";
    },
    print: (value) => call.print(inPack(typeof value === "string" ? value : JSON.stringify(value))),
    warn: (text) => call.warn(inPack(text)),
  };
}

async function packHere({ project: { files, root }, cwd, path }: Call): Promise<TeamPack> {
  await files.enableGlobs();
  const inside = PACK_FOLDERS.flatMap((folder) => files.glob(`${escapeGlob(path(folder))}/**`));
  const texts = [path(PACK_MANIFEST), ...inside].map((
    file,
  ) => [relative(cwd, resolve(root, file)), files.read(file) ?? ""]);
  return readTeamPack(Object.fromEntries(texts), { source: path(".") });
}
