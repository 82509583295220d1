// The stock texts as they were installed, which a later upgrade needs to merge an edited file.
import { gunzipSync, gzipSync, strFromU8, strToU8 } from "fflate";
import { digest } from "../../engine/base/digest.ts";
import { normalizeText } from "../../engine/base/text.ts";
import { tryGit } from "../../engine/host/git.ts";
import type { Project } from "../../engine/store/project.ts";

/** Compressed, so that no search, formatter or agent takes it for a second copy of every file. */
export const BASES_FILE = ".maestro/install-base.gz";

/** How many of a file's commits are searched for a text that is not on record. */
const MAX_COMMITS = 50;

export class MergeBases {
  readonly #texts = new Map<string, string>();

  constructor(readonly project: Project) {
    try {
      const stored = Deno.readFileSync(project.files.confine(BASES_FILE));
      for (const text of JSON.parse(strFromU8(gunzipSync(stored)))) this.add(text);
    } catch {
      // Without it, a base comes from git, or an edited file gets the stock text beside it.
    }
  }

  add(text: string): void {
    this.#texts.set(digest(text), normalizeText(text));
  }

  get(hash: string | undefined): string | undefined {
    return hash === undefined ? undefined : this.#texts.get(hash);
  }

  /** Looks in a file's history for the text of this hash. Installs by version 0.1 kept no bases. */
  async recover(path: string, hash: string): Promise<void> {
    const ask = async (...args: string[]): Promise<string> => {
      const result = await tryGit(this.project.root, ".", args).catch(() => undefined);
      return result?.ok ? result.stdout : "";
    };
    const commits = await ask("log", `-${MAX_COMMITS}`, "--format=%H", "--", `:(literal)${path}`);
    for (const commit of commits.split("\n").filter(Boolean)) {
      const shown = await ask("cat-file", "blob", `${commit}:./${path}`);
      const text = [`${shown}\n`, shown].find((one) => digest(one) === hash);
      if (text !== undefined) return this.add(text);
    }
  }

  /** The file's bytes, with these texts alone. The same texts always give the same bytes. */
  packed(hashes: string[]): Uint8Array {
    const texts = [...new Set(hashes)].flatMap((hash) => this.get(hash) ?? []);
    return gzipSync(strToU8(JSON.stringify(texts)), { mtime: 0 });
  }
}
