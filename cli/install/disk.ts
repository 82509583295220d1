import { dirname, join } from "pathe";
import type { Project } from "../../engine/store/project.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { decodeText } from "../../engine/base/text.ts";
import { replaceFile, unlessMissing } from "../../engine/store/disk.ts";
import type { StagedChanges } from "./staged_project.ts";

const OBSTACLES: Record<string, string> = {
  outside: "it is a link, or under one, that leads out of the project",
  directory: "it is a folder",
  special: "it is not a regular file",
};

/** The project's files exactly as they were saved. In a dry run, changes are only noted. */
export class Disk {
  readonly changes: StagedChanges = new Map();

  constructor(readonly project: Project, readonly isDryRun: boolean) {}

  /** `undefined` when there is no such file. Refuses whatever could not be replaced safely. */
  read(path: string): string | undefined {
    const kind = this.project.files.kind(path);
    if (kind === "missing") return undefined;
    if (OBSTACLES[kind]) throw new MaestroError("setup", `Cannot use "${path}": ${OBSTACLES[kind]}`);
    const text = decodeText(Deno.readFileSync(join(this.project.root, path)));
    if (text !== undefined) return text;
    throw new MaestroError("setup", `Cannot use "${path}": it is not UTF-8 text`, "Save it as UTF-8.");
  }

  write(path: string, text: string): void {
    this.changes.set(path, text);
    if (this.isDryRun) return;
    if (this.read(path) === undefined) {
      this.project.files.write(path, text);
      if (text.startsWith("#!") && Deno.build.os !== "windows") {
        Deno.chmodSync(join(this.project.root, path), 0o755);
      }
      return;
    }
    // A settings file may be private, or a link to one that several harnesses share. It stays so.
    const target = this.project.files.confine(path);
    const draft = `${target}.${Deno.pid}.tmp`;
    Deno.writeTextFileSync(draft, text, { mode: Deno.statSync(target).mode ?? undefined });
    Deno.renameSync(draft, target);
  }

  /** Writes a file that is not text, unless it holds these bytes already. */
  keepBytes(path: string, bytes: () => Uint8Array): void {
    if (this.isDryRun) return;
    const target = this.project.files.confine(path);
    const [found, wanted] = [unlessMissing(() => Deno.readFileSync(target)), bytes()];
    if (found?.length !== wanted.length || found.some((byte, index) => byte !== wanted[index])) {
      replaceFile(target, wanted);
    }
  }

  /** Removes a file, and each folder that this leaves empty. */
  remove(path: string): void {
    this.changes.set(path, undefined);
    if (this.isDryRun) return;
    Deno.removeSync(join(this.project.root, path));
    for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
      const absolute = join(this.project.root, folder);
      if (!Deno.lstatSync(absolute).isDirectory || [...Deno.readDirSync(absolute)].length > 0) return;
      Deno.removeSync(absolute);
    }
  }
}
