import { dirname, resolve } from "pathe";
import { MaestroError } from "../base/errors.ts";
import { isValues, tryParseJson, type Values } from "../base/json.ts";
import { mergeValues } from "../base/merge_values.ts";
import { CONFIG_DEFAULTS, CONFIG_FILE } from "../workflow/sources.ts";
import type { BuiltinPack } from "../run/builtins/builtin.ts";
import { LOCAL_FOLDER, SHARED, STORE_FOLDER, WORKING, workingFolder } from "../run/ledger/files.ts";
import { RUNS_FOLDER } from "../run/state.ts";
import { readText, replaceFile, unlessMissing, writeError } from "./disk.ts";
import { checkoutAround, gitEntryIn } from "./checkouts.ts";
import { DiskFiles } from "./files.ts";
import { withLock } from "./lock.ts";
import { restoreLiveRuns, SPARES_FOLDER } from "./spare_links.ts";

export { LOCAL_FOLDER, STORE_FOLDER };

const CONFIG_CACHE_FORMAT = 1;

/**
 * A folder that workflows run in: usually a git repository.
 *
 * @internal
 */
export class Project {
  /** A real, absolute path with `/`. */
  readonly root: string;
  readonly files: DiskFiles;
  #config?: { source: string; values: Values };
  #local?: string;
  #packs: readonly BuiltinPack[] | (() => Promise<readonly BuiltinPack[]>);

  /** @param packs As a function, they are loaded only when `loadPacks` is called. */
  constructor(root: string, packs: readonly BuiltinPack[] | (() => Promise<readonly BuiltinPack[]>) = []) {
    this.#packs = packs;
    try {
      this.root = resolve(Deno.realPathSync(root));
    } catch (cause) {
      throw new MaestroError("setup", `Cannot open the project ${root}`, "Name a folder that exists", {
        cause,
      });
    }
    this.files = new DiskFiles(this.root);
  }

  /** The packs whose built-ins its workflows may call. */
  get packs(): readonly BuiltinPack[] {
    if (typeof this.#packs === "function") throw new Error("Cannot use the packs before loadPacks is called");
    return this.#packs;
  }

  /** Gives the packs, loading them the first time. */
  async loadPacks(): Promise<readonly BuiltinPack[]> {
    return typeof this.#packs === "function" ? this.#packs = await this.#packs() : this.#packs;
  }

  /** The absolute path of the local folder. */
  get localRoot(): string {
    return this.#local ??= this.files.confine(LOCAL_FOLDER);
  }

  /** The absolute path of something that workers or people open, such as a log. Git ignores it, and may clean it. */
  local(path: string): string {
    const ignore = `${this.localRoot}/.gitignore`;
    // If `git stash --all` took it, a new one would make `stash pop` fail.
    if (!exists(ignore) && !(exists(this.#storePath(".git/HEAD")) && this.#excludeLocal())) {
      replaceFile(ignore, "*\n");
    }
    return `${this.localRoot}/${path}`;
  }

  /** The absolute path of something that only Maestro opens, and that no git command takes away. */
  store(path: string): string {
    this.local("");
    const head = this.#storePath(".git/HEAD");
    if (!exists(head)) {
      try {
        for (const name of ["objects", "refs"]) {
          Deno.mkdirSync(this.#storePath(`.git/${name}`), { recursive: true });
        }
      } catch (cause) {
        throw writeError(head, cause);
      }
      restoreLiveRuns(this.root);
      replaceFile(head, "ref: refs/heads/main\n");
    }
    return this.#storePath(path);
  }

  /**
   * Makes the store again if `git clean -ffdx` took it, and says whether it did.
   *
   * @internal
   */
  mendStore(): boolean {
    if (!exists(`${this.root}/${SPARES_FOLDER}`) || exists(this.#storePath(".git/HEAD"))) return false;
    this.store("");
    return true;
  }

  #storePath(path: string): string {
    return `${this.localRoot}${STORE_FOLDER.slice(LOCAL_FOLDER.length)}/${path}`;
  }

  /** Has the repository itself ignore the local folder; false if it cannot be told to. */
  #excludeLocal(): boolean {
    const line = `\n**/${LOCAL_FOLDER}/\n`;
    try {
      // The project may be a folder of its repository, and that may be a linked worktree.
      let top = this.root;
      while (!gitEntryIn(top) && dirname(top) !== top) top = dirname(top);
      const path = `${owningCheckout(top) ?? top}/.git/info/exclude`;
      if (!readText(path)?.includes(line)) Deno.writeTextFileSync(path, line, { append: true });
      return true;
    } catch {
      return false;
    }
  }

  /** Runs `work` while no other process is in a section of the same name. */
  exclusive<T>(name: string, work: () => T | Promise<T>, seconds?: number): Promise<T> {
    return withLock(this.store(`locks/${encodeURIComponent(name)}`), work, seconds);
  }

  /** The runs that have a working ledger or a shared one, ours or not. */
  slugs(): string[] {
    this.mendStore();
    const shared = this.files.list(RUNS_FOLDER).filter((slug) =>
      [SHARED.records, SHARED.oldJournal, SHARED.state].some((name) =>
        exists(`${this.root}/${RUNS_FOLDER}/${slug}/${name}`)
      )
    );
    const working = unlessMissing(() => [...Deno.readDirSync(`${this.root}/${workingFolder("")}`)]) ?? [];
    const others = working.map(({ name }) => name).filter((slug) =>
      !shared.includes(slug) && exists(`${this.root}/${workingFolder(slug)}/${WORKING.journal}`)
    );
    return [...shared, ...others].sort();
  }

  /** `maestro.config.yaml`, over the defaults that team packs bring. */
  async config(): Promise<Values> {
    const own = await this.#ownConfig();
    if (!exists(`${this.root}/${CONFIG_DEFAULTS}`)) return own;
    const defaults = tryParseJson(this.files.read(CONFIG_DEFAULTS) ?? "");
    if (isValues(defaults)) return mergeValues(defaults, own);
    throw new MaestroError("setup", `Cannot read ${CONFIG_DEFAULTS}`, "Delete it, and run `maestro install`");
  }

  /** Its parsed form is kept beside its text, since parsing YAML would double a call's time. */
  async #ownConfig(): Promise<Values> {
    const source = exists(`${this.root}/${CONFIG_FILE}`) ? this.files.read(CONFIG_FILE) : undefined;
    if (source === undefined) return {};
    if (this.#config?.source === source) return this.#config.values;

    const cached = tryParseJson(readText(`${this.root}/${STORE_FOLDER}/config.json`) ?? "");
    if (isValues(cached) && cached.format === CONFIG_CACHE_FORMAT && cached.source === source) {
      return (this.#config = { source, values: cached.values as Values }).values;
    }
    const { parseConfig } = await import("../workflow/config.ts");
    this.#config = { source, values: parseConfig(source) };
    try {
      replaceFile(
        this.store("config.json"),
        JSON.stringify({ format: CONFIG_CACHE_FORMAT, ...this.#config }),
      );
    } catch {
      // In a read-only project the cache cannot be saved, so each call parses the config again.
    }
    return this.#config.values;
  }
}

/** A bare `.maestro` is not enough: another program of that name keeps one in the home folder. */
const MARKERS = [RUNS_FOLDER, LOCAL_FOLDER, ".maestro/workflows"];

/**
 * The root of the project around a folder: the nearest that Maestro is set up in, else its repository, else itself.
 *
 * @param reposFolder Where a project that is no repository itself may keep those that belong to it.
 */
export function findRoot(folder: string, reposFolder: string): string {
  const start = resolve(folder);
  const owner = checkoutAround(start)?.root;
  if (owner) return owner;

  let repository: string | undefined;
  for (let current = start;; current = dirname(current)) {
    if (MARKERS.some((marker) => exists(`${current}/${marker}`))) {
      // A repository belongs to a project above it only as a service of an umbrella, or nested in its repository.
      const owns = !repository || repository.startsWith(`${current}/${reposFolder}/`) ||
        gitEntryIn(current);
      return owns ? current : repository!;
    }
    if (!repository && gitEntryIn(current)) repository = current;
    if (dirname(current) === current) return repository ?? start;
  }
}

/** Whether the checkout at `root` has driven this run or, with no slug, any. A fresh worktree holds only a copy. */
export function isDrivenIn(root: string, slug = ""): boolean {
  return exists(`${root}/${workingFolder(slug)}`) || exists(`${root}/${LOCAL_FOLDER}/runs/${slug}`);
}

/** The main checkout, when `root` is a linked git worktree. */
export function owningCheckout(root: string): string | undefined {
  try {
    // Asked first, since the failed read would take half a millisecond of every hook.
    if (Deno.statSync(`${root}/.git`).isDirectory) return undefined;
    const link = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(Deno.readTextFileSync(`${root}/.git`));
    return link ? resolve(root, link[1]) : undefined;
  } catch {
    return undefined;
  }
}

/** Any error counts as absent: the compiled binary may not look outside the project. */
export function exists(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}
