/**
 * Hands workflows from one project to another, as a zip of their files.
 *
 * @module
 */
import { unzipSync, zipSync } from "fflate";
import { describeError, MaestroError } from "../../base/errors.ts";
import { locateWorkflow, workflowIds } from "../../workflow/locate.ts";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS } from "../../workflow/sources.ts";
import { decodeLeniently, normalizeText } from "../../base/text.ts";
import { SCENARIO_ENDING, scenarioPathOf } from "../../simulation/scenario_file.ts";
import type { Consent } from "./consent.ts";
import type { Project } from "../../store/project.ts";
import { compileOrRefuse, sourcesOf } from "../compile.ts";
import { admitWorkflows, type Incoming, type SavedWorkflow, saveWorkflow } from "./tiers.ts";
import { idOfFile } from "./staging.ts";

const ARCHIVE_LIMITS = { bytes: 64 * 2 ** 20, workflows: 2_000 } as const;

/** The same for every entry, so that the same workflows give the same bytes. */
const ENTRY_TIME = new Date(2000, 0, 1);

export interface Imported {
  workflows: SavedWorkflow[];
  /** The entries that are not workflow files. */
  skipped: string[];
}

/**
 * Zips workflows with their scenarios and the self-serve ones that they include; with no ids, all of `.workflows/`.
 *
 * @throws {MaestroError} If there is nothing to export, or a named workflow has errors.
 */
export function exportWorkflows(
  project: Project,
  ids: string[] = [],
): { zip: Uint8Array; entries: string[] } {
  const sources = sourcesOf(project);
  const isSelfServe = (file: string): boolean => file.startsWith(`${SELF_SERVE_WORKFLOWS}/`);
  const files = !ids.length
    ? workflowIds(sources).map((id) => locateWorkflow(id, sources)!.file).filter(isSelfServe)
    : ids.flatMap((id) => {
      const { plan } = compileOrRefuse(project, id);
      return Object.keys(plan.files).filter((file) => file === plan.main || isSelfServe(file));
    });
  if (!files.length) {
    throw new MaestroError(
      "setup",
      `There are no workflows in ${SELF_SERVE_WORKFLOWS}/`,
      'Add one with "maestro save", or name one to export',
    );
  }
  const folders = new RegExp(`^(?:${SELF_SERVE_WORKFLOWS}|${PACKAGE_WORKFLOWS})/`);
  const entries = new Map<string, string>();
  for (const file of new Set(files.sort())) {
    const name = entryName(file.replace(folders, ""));
    if (entries.has(name)) {
      throw new MaestroError(
        "setup",
        `Cannot export both ${entries.get(name)} and ${file}: they have one id`,
      );
    }
    entries.set(name, file);
    if (sources.read(scenarioPathOf(file)) !== undefined) {
      entries.set(scenarioPathOf(name), scenarioPathOf(file));
    }
  }
  const contents = [...entries].map(([name, file]) => [name, new TextEncoder().encode(sources.read(file))]);
  return { zip: zipSync(Object.fromEntries(contents), { mtime: ENTRY_TIME }), entries: [...entries.keys()] };
}

/**
 * Adds the workflows of a zip, or a single workflow file, to `.workflows/`: all of them, or none.
 *
 * @param name The name of the file that `bytes` came from.
 * @throws {MaestroError} If any is invalid or, without `force`, would replace a different one.
 */
export async function importWorkflows(
  project: Project,
  bytes: Uint8Array,
  name: string,
  force: Consent = false,
): Promise<Imported> {
  const decode = (data: Uint8Array): string => normalizeText(decodeLeniently(data));
  if (!/\.zip$/i.test(name) && decode(bytes.subarray(0, 4)) !== "PK\x03\x04") {
    const saved = await saveWorkflow(project, {
      text: decode(bytes),
      fallbackId: idOfFile(name),
      from: name,
      force,
    });
    return { workflows: [saved], skipped: [] };
  }
  const { entries, skipped } = unzip(bytes, name);
  const workflows = Object.keys(entries).filter((path) => !SCENARIO_ENDING.test(path));
  const incoming = workflows.map((path): Incoming => {
    const scenarios = entries[scenarioPathOf(path)];
    return { name: entryName(path), text: decode(entries[path]), scenarios: scenarios && decode(scenarios) };
  });
  const taken = new Set(workflows.flatMap((path) => [path, scenarioPathOf(path)]));
  skipped.push(...Object.keys(entries).filter((path) => !taken.has(path)));
  if (!incoming.length) throw new MaestroError("setup", `${name} holds no .json or .yaml file`);
  return { workflows: await admitWorkflows(project, incoming, force), skipped };
}

/** `id.json` or `id/workflow.json`, whatever folders it was in. No entry chooses where it is written. */
function entryName(path: string): string {
  const [, name, extension] = /([^/\\]+?(?:[/\\]workflow)?)\.(\w+)$/.exec(path)!;
  const isFolder = /[/\\]/.test(name) && !name.startsWith(SELF_SERVE_WORKFLOWS);
  const [id, inner] = name.normalize().split(/[/\\]/);
  const ending = extension.toLowerCase();
  return isFolder ? `${id}/workflow.${ending.replace("yml", "yaml")}` : `${inner ?? id}.${ending}`;
}

function unzip(bytes: Uint8Array, name: string): { entries: Record<string, Uint8Array>; skipped: string[] } {
  const refuse = (reason: string): never => {
    throw new MaestroError(
      "setup",
      `Cannot import ${name}: ${reason}. Nothing was written`,
      'Make it again with "maestro export"',
    );
  };
  const skipped: string[] = [];
  const paths = new Map<string, string>();
  let size = 0;
  try {
    const entries = unzipSync(bytes, {
      filter({ name: path, originalSize }) {
        const parts = path.split(/[/\\]/);
        if (!parts[0] || /^[a-z]:/i.test(path) || parts.includes("..")) {
          refuse(`entry ${JSON.stringify(path)} leads out of its folder`);
        }
        // Folders, and the hidden files that archivers add, are not worth a word.
        if (!parts.at(-1) || parts.at(-1)!.startsWith(".")) return false;
        if (!idOfFile(path)) return !skipped.push(path);
        const id = SCENARIO_ENDING.test(path) ? path : idOfFile(entryName(path))!.toLowerCase();
        if (paths.has(id)) refuse(`${JSON.stringify(paths.get(id))} and ${JSON.stringify(path)} have one id`);
        if (paths.set(id, path).size > ARCHIVE_LIMITS.workflows) {
          refuse(`it holds more than ${ARCHIVE_LIMITS.workflows} workflows`);
        }
        if ((size += originalSize) > ARCHIVE_LIMITS.bytes) {
          refuse(`it unpacks to more than ${ARCHIVE_LIMITS.bytes / 2 ** 20} MB`);
        }
        return true;
      },
    });
    return { entries, skipped };
  } catch (error) {
    if (error instanceof MaestroError) throw error;
    return refuse(`it is not a whole, unencrypted zip file (${describeError(error)})`);
  }
}
