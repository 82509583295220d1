/**
 * The offline page's way to a project, in browsers that can open a folder.
 *
 * @module
 */
import { decodeText } from "../../../engine/base/text.ts";
import { digest } from "../../../engine/base/digest.ts";
import { MaestroError } from "../../../engine/base/errors.ts";
import { type FolderReader, gather } from "../../workspace.ts";
import type { PageHost } from "./host.ts";

const browser = globalThis as {
  showDirectoryPicker?(options: { mode: string }): Promise<FileSystemDirectoryHandle>;
};

export const CAN_OPEN_FOLDER = "showDirectoryPicker" in browser;

export class Folder implements FolderReader {
  constructor(readonly root: FileSystemDirectoryHandle) {}

  async entries(folder: string): ReturnType<FolderReader["entries"]> {
    const handles = await this.#folder(folder === "." ? [] : folder.split("/")).then(
      (found) => Array.fromAsync(found.values()),
      () => [],
    );
    return handles.map(({ name, kind }) => ({ name, isFolder: kind === "directory" }));
  }

  file(path: string): Promise<File | undefined> {
    return this.handle(path).then((handle) => handle.getFile(), () => undefined);
  }

  async text(path: string): Promise<string | undefined> {
    const file = await this.file(path);
    return file && decodeText(await file.arrayBuffer());
  }

  async handle(path: string, create = false): Promise<FileSystemFileHandle> {
    const names = path.split("/");
    return (await this.#folder(names.slice(0, -1), create)).getFileHandle(names.at(-1)!, { create });
  }

  async #folder(names: string[], create = false): Promise<FileSystemDirectoryHandle> {
    let folder = this.root;
    for (const name of names) folder = await folder.getDirectoryHandle(name, { create });
    return folder;
  }
}

export async function pickFolder(): Promise<PageHost> {
  const folder = new Folder(await browser.showDirectoryPicker!({ mode: "readwrite" }));
  return {
    kind: "folder",
    async workspace(since) {
      const value = await gather(folder.root.name, folder);
      const stamp = digest(JSON.stringify(value));
      return stamp === since ? { stamp } : { stamp, value };
    },
    async save({ path, text, base }) {
      const current = await folder.file(path) ? await folder.text(path) : null;
      if (current === undefined) {
        throw new MaestroError("usage", `Cannot save over ${path}: it is not UTF-8 text`);
      }
      if (current === text) return {};
      if (current !== base) return { conflict: current };
      const writer = await (await folder.handle(path, true)).createWritable();
      await writer.write(text);
      await writer.close();
      return {};
    },
    runs: (await import("./folder_runs.ts")).folderRuns(folder),
  };
}
