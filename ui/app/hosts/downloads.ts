import { download } from "../parts/transfer.ts";
import { baseName } from "../parts/words.ts";
import type { PageHost } from "./host.ts";

/** The offline page before a folder is picked: there are no files, and saving downloads one. */
export const DOWNLOADS: PageHost = {
  kind: "none",
  workspace: () => Promise.resolve({ stamp: "" }),
  save({ path, text }) {
    download(baseName(path), new Blob([text]));
    return Promise.resolve({});
  },
};
