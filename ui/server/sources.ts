/**
 * The server's only way to workflow and scenario sources on the disk.
 *
 * @module
 */
import { basename, dirname, relative } from "pathe";
import { decodeText } from "../../engine/base/text.ts";
import { SCENARIO_ENDING } from "../../engine/simulation/scenario_file.ts";
import { replaceFile, unlessMissing } from "../../engine/store/disk.ts";
import { MAX_TEXT_SIZE } from "../../engine/store/files.ts";
import type { Project } from "../../engine/store/project.ts";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { own } from "../../engine/base/json.ts";
import { projectPath } from "../../engine/base/paths.ts";
import { PROJECT_OVERLAYS } from "../../engine/workflow/sources.ts";
import type { Save, Saved } from "../protocol.ts";
import {
  type FolderReader,
  gather,
  hasSourceEnding,
  isWorkflow,
  TIER_FOLDERS,
  type Workspace,
} from "../workspace.ts";

/** Git's folder under any name that some file system takes for it, and all of `.maestro` but its definitions. */
const OFF_LIMITS =
  /(?:^|\/)(?:\.git[. ]*|git~\d+)(?:[/:]|$)|^\.maestro\/(?!(?:workflows|overlays|packs|(?:config-defaults|install)\.json)(?:\/|$))/i;

const WRITABLE_FOLDERS = [...TIER_FOLDERS, PROJECT_OVERLAYS];

export class SourceFiles implements FolderReader {
  /** @param named Workflows outside the two tiers that the person asked for. */
  constructor(readonly project: Project, readonly named: string[]) {}

  workspace(): Promise<Workspace> {
    return gather(basename(this.project.root), this, this.named);
  }

  entries(folder: string): ReturnType<FolderReader["entries"]> {
    const real = this.#locate(folder);
    const entries = real && unlessMissing(() => Deno.statSync(real))?.isDirectory
      ? [...Deno.readDirSync(real)]
      : [];
    return Promise.resolve(entries.map(({ name, isDirectory }) => ({ name, isFolder: isDirectory })));
  }

  text(path: string): Promise<string | undefined> {
    const real = this.#locate(path);
    const text = real && readExactly(real);
    // A link's name in a tier does not make a workflow of whatever it leads to.
    const linkedOut = text !== undefined &&
      WRITABLE_FOLDERS.some((folder) => path.startsWith(`${folder}/`)) &&
      !this.#inTier(real!) && !SCENARIO_ENDING.test(real!);
    return Promise.resolve(linkedOut && !isWorkflow(readDocument(path, text).value) ? undefined : text);
  }

  /**
   * Writes a source, unless it is no longer what the page started from.
   *
   * @throws {MaestroError} If the path is not that of a workflow or a scenario.
   */
  async save({ path, text, base }: Save): Promise<Saved> {
    const real = projectPath(path) === path && hasSourceEnding(path) ? this.#locate(path) : undefined;
    if (!real || !await this.#isSource(path, real)) {
      throw new MaestroError(
        "usage",
        `Cannot save ${path}: the builder writes only workflows, overlays and scenarios`,
        `Save it as YAML or JSON in ${TIER_FOLDERS.join(" or ")}, with no link that leads elsewhere`,
      );
    }
    // Nothing is awaited from here on, so that no other request comes between the look and the write.
    const info = unlessMissing(() => Deno.statSync(real));
    const current = info ? readExactly(real) : null;
    if (current === undefined) {
      throw new MaestroError(
        "usage",
        `Cannot save over ${path}: it is not a UTF-8 text file`,
        "Choose another name",
      );
    }
    if (current === text) return {};
    if (current !== base) return { conflict: current };
    replaceFile(real, text, `${real}.${crypto.randomUUID()}.tmp`);
    if (info?.mode && Deno.build.os !== "windows") Deno.chmodSync(real, info.mode & 0o777);
    return {};
  }

  /** By where it really is: a link inside a tier may lead anywhere in the project. */
  #inTier(real: string): boolean {
    return WRITABLE_FOLDERS.map((folder) => this.#locate(folder))
      .some((tier) => tier && tier !== this.project.root && real.startsWith(`${tier}/`));
  }

  async #isSource(path: string, real: string): Promise<boolean> {
    if (this.#inTier(real) || this.named.includes(path)) return true;
    const { sources } = await this.workspace();
    const besideWorkflow = SCENARIO_ENDING.test(path) && SCENARIO_ENDING.test(real) &&
      Object.keys(sources).some((file) => dirname(file) === dirname(path));
    return besideWorkflow || own(sources, path) !== undefined;
  }

  /** Where a path really is; `undefined` when a link leads out of the project, or to a file of another kind. */
  #locate(path: string): string | undefined {
    const real = this.project.files.locate(path);
    if (!real || OFF_LIMITS.test(path) || OFF_LIMITS.test(relative(this.project.root, real))) {
      return undefined;
    }
    return hasSourceEnding(path) && !hasSourceEnding(real) ? undefined : real;
  }
}

function readExactly(real: string): string | undefined {
  try {
    const { isFile, size } = Deno.statSync(real);
    return isFile && size <= MAX_TEXT_SIZE ? decodeText(Deno.readFileSync(real)) : undefined;
  } catch {
    // One unreadable file must not hide the rest of the project.
    return undefined;
  }
}
