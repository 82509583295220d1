// Reads a team pack from a git URL or a folder. git does both, since the binary may not read outside the project.
import { isAbsolute, relative, resolve } from "pathe";
import { MaestroError } from "../../../engine/base/errors.ts";
import { decodeText, normalizeText } from "../../../engine/base/text.ts";
import { commitOf, git, tryGit } from "../../../engine/host/git.ts";
import { replaceFile } from "../../../engine/store/disk.ts";
import type { PackFiles } from "../pack.ts";
import { PACK_FOLDERS, PACK_MANIFEST, type PackOrigin, readTeamPack, type TeamPack } from "./team_pack.ts";

const MAX_FILES = 2_000;
const MAX_MEGABYTES = 16;
const TOO_LARGE = `it is over the limit of ${MAX_FILES} files or ${MAX_MEGABYTES} MB`;
const PARTS = [PACK_MANIFEST, ...PACK_FOLDERS];

/** `scheme://...`, or ssh's `host:path`. One letter before the colon is a drive. */
const URL_FORM = /^[^/\\:]{2,}:/;

/** Reads `SOURCE[#REF]` as it was typed in `cwd`. */
export function parseSource(typed: string, root: string, cwd: string): PackOrigin {
  const [, place, ref] = /^(.*?)(?:#([^#]*))?$/s.exec(typed.trim())!;
  const source = URL_FORM.test(place) || isAbsolute(place)
    ? place
    : relative(root, resolve(cwd, place)) || ".";
  return { source, ...(ref && { ref }) };
}

/** A source without the password or token in it, since the record is committed. */
export function publicSource(source: string): string {
  return source.replace(/^(https?:\/\/)[^/]*@/i, "$1");
}

/** Copies the pack's files, and runs none of them. */
export async function fetchPack(root: string, { source, ref }: PackOrigin): Promise<TeamPack> {
  const shown = publicSource(source);
  const refuse = (reason: string, advice?: string): never => {
    throw new MaestroError(
      "setup",
      `Cannot install the pack ${shown}: ${reason.replaceAll(source, shown)}`,
      advice,
    );
  };
  const scratch = Deno.makeTempDirSync({ dir: root, prefix: ".maestro-pack-" });
  try {
    await git(root, scratch, ["init", "-q", "--template="]);
    // A pack's own attributes must not have git start a filter program.
    replaceFile(`${scratch}/.git/info/attributes`, "* -filter -ident\n");
    const place = URL_FORM.test(source) ? source : resolve(root, source);
    const isCheckout = ref === undefined && !URL_FORM.test(source) && !await isBare(root, place);
    const commit = isCheckout
      ? await stageFolder(root, scratch, place, refuse)
      : await stageCommit(root, scratch, place, ref, refuse);
    const files = await readStaged(root, scratch, refuse);
    return readTeamPack(files, { source: shown, ...(ref && { ref }), ...(commit && { commit }) });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

type Refuse = (reason: string, advice?: string) => never;

function isInstalled(path: string): boolean {
  return !/(?:^|\/)\./.test(path);
}

async function isBare(root: string, folder: string): Promise<boolean> {
  return (await tryGit(root, folder, ["rev-parse", "--is-bare-repository"])).stdout === "true";
}

/** Puts a folder's files, as they are now, in the scratch index. Gives their commit, if they are in one. */
async function stageFolder(
  root: string,
  scratch: string,
  folder: string,
  refuse: Refuse,
): Promise<string | undefined> {
  if (!(await tryGit(root, folder, ["version"])).ok) {
    refuse("there is no such folder", "Give a folder, a git URL, or the name of an installed pack");
  }
  const inFolder = (...args: string[]): Promise<string> =>
    git(root, folder, [`--git-dir=${scratch}/.git`, "--work-tree=.", ...args]);
  const present = await inFolder("ls-files", "-z", "--others", "--exclude-standard", "--", ...PARTS);
  const paths = present.split("\0").filter(Boolean);
  if (paths.filter(isInstalled).length > MAX_FILES) refuse(TOO_LARGE, "Split it");
  const parts = new Set(paths.map((path) => path.split("/")[0]));
  // Sizes are known only once git holds the files, and compressing a stray large one would take most of the time.
  if (parts.has(PACK_MANIFEST)) await inFolder("-c", "core.compression=0", "add", "--", ...parts);
  const staged = await git(root, scratch, ["ls-tree", await git(root, scratch, ["write-tree"])]);
  const committed = await tryGit(root, folder, ["ls-tree", "HEAD", "--", ...PARTS]);
  return committed.ok && committed.stdout === staged ? await commitOf(root, folder, "HEAD") : undefined;
}

/** Puts a commit's files in the scratch index, and gives the commit. */
async function stageCommit(
  root: string,
  scratch: string,
  url: string,
  ref = "HEAD",
  refuse: Refuse,
): Promise<string> {
  const fetch = (...args: string[]): ReturnType<typeof tryGit> =>
    tryGit(root, scratch, ["fetch", "-q", ...args]);
  const shallow = await fetch("--depth=1", "--no-tags", "--end-of-options", url, ref);
  // A server gives a commit by its short hash, or over plain HTTP, only with the whole history.
  if (!shallow.ok) {
    const whole = await fetch("--update-head-ok", "--end-of-options", url, "+refs/*:refs/*");
    if (!whole.ok) {
      refuse(
        shallow.stderr.split("\n")[0].replace(/^fatal: /, ""),
        "Check the address, and your access to it",
      );
    }
  }
  const commit = await commitOf(root, scratch, shallow.ok ? "FETCH_HEAD" : ref) ??
    refuse(`it has no branch, tag or commit "${ref}"`);
  await git(root, scratch, ["read-tree", commit]);
  return commit;
}

async function readStaged(root: string, scratch: string, refuse: Refuse): Promise<PackFiles> {
  const tree = await git(root, scratch, ["write-tree"]);
  const listing = await git(root, scratch, ["ls-tree", "-r", "-l", "-z", tree, "--", ...PARTS]);
  const entries = Array.from(listing.matchAll(/(\d+) \w+ \w+ +(\S+)\t([^\0]*)\0/g))
    .map(([, mode, size, path]) => ({ mode, size: Number(size), path }))
    .filter(({ path }) => isInstalled(path));
  for (const { mode, path } of entries) {
    if (!mode.startsWith("100")) {
      refuse(`${path} is a link or a submodule`, "Put the files themselves in the pack");
    }
    if (/\.\.|[\\:\n]/.test(path)) {
      refuse(`${JSON.stringify(path)} is not a name that every system takes`, "Rename it");
    }
  }
  if (
    entries.length > MAX_FILES || entries.reduce((sum, { size }) => sum + size, 0) > MAX_MEGABYTES * 2 ** 20
  ) {
    refuse(TOO_LARGE, "Split it");
  }
  const parts = new Set(entries.map(({ path }) => path.split("/")[0]));
  if (parts.size) await git(root, scratch, ["checkout", "-q", tree, "--", ...parts]);
  return Object.fromEntries(entries.map(({ path }) => {
    const text = decodeText(Deno.readFileSync(`${scratch}/${path}`)) ??
      refuse(`${path} is not UTF-8 text`, "A pack holds only text: save it as UTF-8, or take it out");
    return [path, normalizeText(text)];
  }));
}
